#pragma once

#include <algorithm>
#include <string>

#include <jarnevon/backend/detail/handle_kinds.hpp>
#include <jarnevon/backend/detail/pci.hpp>
#include <jarnevon/backend/gpu/detail/errors.hpp>
#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/result.hpp>

namespace jarnevon::detail::gpu {

inline FixedText<32> pci_address(int index) {
  char address[32] = {};
  return FixedText<32>{} << (status_of(JARNEVON_API(DeviceGetPCIBusId)(address, sizeof address, index)) ? address : "");
}

}  // namespace jarnevon::detail::gpu

namespace jarnevon::JARNEVON_BACKEND {

/// How many GPUs can be used. If that is 0, `device()` tells whether there is none or the driver fails.
inline int device_count() {
  int count = 0;
  return detail::gpu::status_of(JARNEVON_API(GetDeviceCount)(&count)) ? count : 0;
}

/// The traits of a GPU: what the runtime reports, and its architecture's preset for the rest.
JARNEVON_NOINLINE inline Result<Device> device(int index = 0) {
  int count = 0;
  auto const counted = detail::gpu::status_of(JARNEVON_API(GetDeviceCount)(&count));
  if (counted ? count == 0 : counted.code == StatusCode::no_device) return Error{detail::no_gpu_text};
  if (!counted) return Error{detail::concat("the GPU's driver fails: ", counted.message)};
  if (index < 0 || index >= count) {
    return Error{detail::concat("there is no GPU ", std::to_string(index), ": found ", std::to_string(count))};
  }
  detail::gpu::Properties live{};
  if (auto const status = detail::gpu::status_of(JARNEVON_API(GetDeviceProperties)(&live, index)); !status) {
    return Error{status.message};
  }
  auto const model = detail::model_of(detail::pci_id_at(detail::gpu::pci_address(index).view()), live.name);
#if defined(__HIP__)
  auto traits = detail::device_like(live.gcnArchName, live.multiProcessorCount, live.warpSize, model);
  // On RDNA the runtime counts workgroup processors but gives one CU's LDS, so the preset's figure stands.
  if (live.warpSize == 64) {
    traits.lds_per_unit = std::max(traits.lds_per_unit, static_cast<int>(live.sharedMemPerBlock));
  }
  if (live.clockRate > 0) traits.clock_mhz = live.clockRate / 1000;
#else
  auto const architecture = detail::concat("sm_", std::to_string(live.major * 10 + live.minor));
  auto traits = detail::device_like(architecture.c_str(), live.multiProcessorCount, live.warpSize, model);
  traits.lds_per_unit = static_cast<int>(live.sharedMemPerMultiprocessor);
  traits.max_workgroups_per_unit = live.maxBlocksPerMultiProcessor;
  traits.l2_kib = traits.last_level_kib = live.l2CacheSize >> 10;
  int memory_khz = 0;
  if (cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, index) == cudaSuccess && memory_khz > 0) {
    traits.bandwidth_gb_s = static_cast<int>(std::int64_t{memory_khz} * 2 * (live.memoryBusWidth / 8) / 1'000'000);
  }
#endif
  traits.max_workgroup_size = live.maxThreadsPerBlock;
  traits.lds_per_workgroup = static_cast<int>(live.sharedMemPerBlock);
  traits.subgroups_per_simd = std::max(live.maxThreadsPerMultiProcessor / live.warpSize / traits.simds_per_unit, 1);
  return traits;
}

}  // namespace jarnevon::JARNEVON_BACKEND

namespace jarnevon::detail::gpu {

inline int current_device() {
  int index = 0;
  return status_of(JARNEVON_API(GetDevice)(&index)) ? index : 0;
}

/// Makes a GPU current for this thread.
inline Status use_device(int index) { return status_of(JARNEVON_API(SetDevice)(index)); }

inline DeviceIdentity identify(int index) {
  DeviceIdentity identity;
  if (Properties live{}; status_of(JARNEVON_API(GetDeviceProperties)(&live, index))) {
    identity.name << live.name;
  }
  identity.bus = pci_address(index);
  return identity;
}

/// The runtime and compiler of this build, as table rows record them.
inline std::string toolchain() {
  auto const version = [](int major, int minor) { return std::to_string(major) + "." + std::to_string(minor); };
#if defined(__HIP__)
  return "hip-" + version(HIP_VERSION_MAJOR, HIP_VERSION_MINOR) + "+clang-" + version(__clang_major__, __clang_minor__);
#elif defined(__clang__) && !defined(__NVCC__)
  return "cuda-" + version(CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10) + "+clang-" +
         version(__clang_major__, __clang_minor__);
#else
  return "cuda-" + version(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
#endif
}

}  // namespace jarnevon::detail::gpu
