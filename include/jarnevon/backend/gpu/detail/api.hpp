#pragma once

#include <string>

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/device.hpp>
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

inline constexpr auto no_code_error = hipErrorNoBinaryForGpu;
inline std::string target_of(Properties const& gpu) { return std::string{Architecture{gpu.gcnArchName}.name()}; }
inline std::string flag_to_build(std::string const& targets) {
  return "-DGPU_TARGETS=" + targets + " (with CMake's HIP language, -DCMAKE_HIP_ARCHITECTURES=" + targets + ")";
}

JARNEVON_DEVICE int subgroup_size() { return warpSize; }  // Not constexpr from ROCm 7 on, but always folded.
JARNEVON_DEVICE unsigned shuffle(unsigned word, int lane) { return __shfl(word, lane); }
JARNEVON_DEVICE unsigned shuffle_down(unsigned word, unsigned distance) { return __shfl_down(word, distance); }
JARNEVON_DEVICE unsigned shuffle_up(unsigned word, unsigned distance) { return __shfl_up(word, distance); }
JARNEVON_DEVICE unsigned long long ballot(bool vote) { return __ballot(vote); }
/// The lanes whose word has the same value in that bit: four instructions, where a select between ballots takes eight.
JARNEVON_DEVICE unsigned long long match_bit(unsigned word, int bit) {
  unsigned const spread = __builtin_amdgcn_sbfe(word, bit, 1);
  unsigned long long const votes = __ballot(spread != 0);
  unsigned long long const high = subgroup_size() == 64 ? ~(static_cast<unsigned>(votes >> 32) ^ spread) : 0;
  return high << 32 | ~(static_cast<unsigned>(votes) ^ spread);
}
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

inline constexpr auto no_code_error = cudaErrorNoKernelImageForDevice;
inline std::string target_of(Properties const& gpu) { return std::to_string(gpu.major * 10 + gpu.minor); }
inline std::string flag_to_build(std::string const& targets) { return "-DCMAKE_CUDA_ARCHITECTURES=" + targets; }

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
/// In C++ this takes twice the instructions, and `match.any` slows down with each distinct value.
JARNEVON_DEVICE unsigned long long match_bit(unsigned word, int bit) {
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(word & 1U << bit));
  return lanes;
}
JARNEVON_DEVICE void subgroup_barrier() { __syncwarp(); }
// PTX gives a volatile access the meaning of a relaxed atomic one.
JARNEVON_DEVICE unsigned atomic_load(unsigned const volatile* address) { return *address; }
JARNEVON_DEVICE void atomic_store(unsigned volatile* address, unsigned word) { *address = word; }
#endif

/// Names the flag that builds for every GPU of this machine.
inline FixedText<256> describe_missing_code() {
  std::string targets;
  Properties gpu{};
  int count = 0;
  if (JARNEVON_API(GetDeviceCount)(&count) != JARNEVON_API(Success)) count = 0;
  for (int index = 0; index < count; ++index) {
    if (JARNEVON_API(GetDeviceProperties)(&gpu, index) != JARNEVON_API(Success)) continue;
    if (targets.find(target_of(gpu)) == std::string::npos) targets += (targets.empty() ? "" : ";") + target_of(gpu);
  }
  if (targets.find(';') != std::string::npos) targets = "'" + targets + "'";
  return FixedText<256>{} << missing_code_text << "; build it again with " << flag_to_build(targets);
}

JARNEVON_LOCAL inline Status status_of(JARNEVON_API(Error_t) error) {
  if (error == JARNEVON_API(Success)) return {};
  if (error == JARNEVON_API(ErrorNoDevice) || error == JARNEVON_API(ErrorInsufficientDriver)) {
    return {StatusCode::no_device, "this is a GPU build, but no GPU (or no driver for one) was found"};
  }
  // Current HIP runtimes report missing code at the launch, as an invalid function.
  if (error == no_code_error || error == JARNEVON_API(ErrorInvalidDeviceFunction)) {
    static auto const message = describe_missing_code();
    return {StatusCode::backend_error, message.characters};
  }
  return {StatusCode::backend_error, JARNEVON_API(GetErrorString)(error)};
}

}  // namespace jarnevon::detail::gpu
