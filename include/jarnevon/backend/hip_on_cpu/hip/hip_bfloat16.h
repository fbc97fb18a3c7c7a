#pragma once

#include <hip/hip_runtime.h>

#if defined(__CUDACC__)
#include <cuda_bf16.h>
using hip_bfloat16 = __nv_bfloat16;
#else
#include <jarnevon/backend/bfloat16.hpp>
#include <jarnevon/backend/hip_on_cpu/detail/narrow_float.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
struct hip_bfloat16 : jarnevon::detail::host::NarrowFloat<hip_bfloat16, jarnevon::BFloat16> {
  using NarrowFloat::NarrowFloat;
  static hip_bfloat16 round_to_bfloat16(float value) { return value; }
};
#endif
