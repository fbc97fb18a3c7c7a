#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <vector>

#include <jarnevon/core/lift.hpp>

#include "support/catch.hpp"

namespace plain_hip_test {

/// Odd lanes leave early, and the even ones part and meet again.
__global__ void diverge(unsigned long long* votes, int* sums) {
  HIP_DYNAMIC_SHARED(int, shared)
  int const thread = static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
  int const block = static_cast<int>(blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
  if (thread % 2 == 1) return;
  int value = thread;
  if (thread % 4 == 0) value += __shfl_xor(value, 4);
  unsigned long long const all = __ballot(1);
  shared[thread] = value;
  __syncthreads();
  atomicAdd(&sums[block], shared[126 - thread]);
  if (thread == 0) *votes = all;
}

TEST_CASE("plain HIP runs on the CPU as on a GPU, at both wave sizes") {
  for (int const wave_size : {32, 64}) {
    jv::detail::host::plain_wave_size() = wave_size;
    unsigned long long votes = 0;
    std::vector<int> sums(12);
    hipLaunchKernelGGL(diverge, dim3(2, 3, 2), dim3(8, 4, 4), 128 * sizeof(int), nullptr, &votes, sums.data());
    REQUIRE(hipGetLastError() == hipSuccess);
    CHECK(votes == 0x5555555555555555U >> (64 - wave_size));
    CHECK(sums == std::vector<int>(12, 63 * 64 + 31 * 64));
  }
  hipLaunchKernelGGL(diverge, 1, 2048, 0, nullptr, nullptr, nullptr);
  CHECK(hipGetLastError() == hipErrorInvalidConfiguration);
  CHECK(hipGetLastError() == hipSuccess);
}

TEST_CASE("narrow floats round each result, and vectors work member by member") {
  CHECK(float{__half{2048} + __half{1}} == 2048);
  CHECK(__half{2048} + 1.0F == 2049);
  CHECK(float{hip_bfloat16{256} + hip_bfloat16{3}} == 260);
  CHECK((make_float4(1, 2, 3, 4) * 2 + make_float4(0, 0, 0, 1)).w == 9);
  STATIC_REQUIRE(jv::detail::scalar_for<__half>() == jv::Scalar::f16);
  STATIC_REQUIRE(jv::detail::scalar_for<hip_bfloat16>() == jv::Scalar::bf16);
}

}  // namespace plain_hip_test
