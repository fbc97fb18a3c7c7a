#pragma once

#include <hip/hip_runtime.h>

#if defined(__CUDACC__)
#include <cuda_fp16.h>
#else
#include <jarnevon/backend/hip_on_cpu/detail/half.hpp>
#endif
