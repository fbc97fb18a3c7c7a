#pragma once

// This has become the component jarnevon::hip_on_cpu. The path stays for builds that name it.
#include <jarnevon/backend/hip_on_cpu/hip/hip_runtime.h>
