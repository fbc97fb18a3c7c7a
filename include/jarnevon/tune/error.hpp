#pragma once

// The errors have moved. This path stays for programs that include it.
#include <jarnevon/io/error.hpp>
