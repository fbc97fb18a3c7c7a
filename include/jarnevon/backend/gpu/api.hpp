#pragma once

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/status.hpp>

// HIP and CUDA share the source of this folder. JARNEVON_API(Malloc) is hipMalloc or cudaMalloc; the few names that
// differ by more than the prefix are mapped here.
#if defined(__HIP__)
#define JARNEVON_API(name) hip##name
#else
#define JARNEVON_API(name) cuda##name
#endif

namespace jarnevon::detail::gpu {

#if defined(__HIP__)
using Properties = hipDeviceProp_t;

JARNEVON_DEVICE int subgroup_size() { return warpSize; }  // Not constexpr from ROCm 7 on, but always folded.
JARNEVON_DEVICE unsigned shuffle(unsigned word, int lane) { return __shfl(word, lane); }
JARNEVON_DEVICE unsigned shuffle_down(unsigned word, unsigned distance) { return __shfl_down(word, distance); }
JARNEVON_DEVICE unsigned shuffle_up(unsigned word, unsigned distance) { return __shfl_up(word, distance); }
JARNEVON_DEVICE unsigned long long ballot(bool vote) { return __ballot(vote); }
JARNEVON_DEVICE void subgroup_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
JARNEVON_DEVICE unsigned atomic_load(unsigned const* address) {
  return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
JARNEVON_DEVICE void atomic_store(unsigned* address, unsigned word) {
  __hip_atomic_store(address, word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
#else
using Properties = cudaDeviceProp;

inline constexpr unsigned all_lanes = 0xffffffff;

JARNEVON_DEVICE int subgroup_size() { return 32; }
JARNEVON_DEVICE unsigned shuffle(unsigned word, int lane) { return __shfl_sync(all_lanes, word, lane); }
JARNEVON_DEVICE unsigned shuffle_down(unsigned word, unsigned distance) {
  return __shfl_down_sync(all_lanes, word, distance);
}
JARNEVON_DEVICE unsigned shuffle_up(unsigned word, unsigned distance) {
  return __shfl_up_sync(all_lanes, word, distance);
}
JARNEVON_DEVICE unsigned long long ballot(bool vote) { return __ballot_sync(all_lanes, vote); }
JARNEVON_DEVICE void subgroup_barrier() { __syncwarp(); }
// PTX gives a volatile access the meaning of a relaxed atomic one.
JARNEVON_DEVICE unsigned atomic_load(unsigned const volatile* address) { return *address; }
JARNEVON_DEVICE void atomic_store(unsigned volatile* address, unsigned word) { *address = word; }
#endif

inline Status status_of(JARNEVON_API(Error_t) error) {
  if (error == JARNEVON_API(Success)) return {};
  if (error == JARNEVON_API(ErrorNoDevice) || error == JARNEVON_API(ErrorInsufficientDriver)) {
    return {StatusCode::no_device, "this is a GPU build, but no GPU (or no driver for one) was found"};
  }
  return {StatusCode::backend_error, JARNEVON_API(GetErrorString)(error)};
}

}  // namespace jarnevon::detail::gpu
