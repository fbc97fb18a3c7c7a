#pragma once

// `Half` has moved. This path stays for programs that include it.
#include <jarnevon/backend/half.hpp>
