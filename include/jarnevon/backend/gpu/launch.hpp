#pragma once

#include <cstdint>

#include <jarnevon/backend/detail/grid.hpp>
#include <jarnevon/backend/gpu/stream.hpp>
#include <jarnevon/backend/gpu/thread.hpp>

namespace jarnevon::detail::gpu {

/// The second launch bound: on NVIDIA, the workgroups that must fit into a unit's 64 Ki registers.
template <class Kernel>
constexpr int least_occupancy() {
#if defined(__HIP__)
  return 1;
#else
  if constexpr (requires { Kernel::max_registers; }) {
    return (64 << 10) / (Kernel::max_registers * Kernel::workgroup_size);
  } else {
    return 0;
  }
#endif
}

template <class Kernel>
__global__ void __launch_bounds__(Kernel::workgroup_size, least_occupancy<Kernel>()) run_kernel(Kernel const kernel) {
  if constexpr (UsesSharedMemory<Kernel>) {
    __shared__ typename Kernel::Shared shared;
    kernel(backend::Thread{}, shared);
  } else {
    kernel(backend::Thread{});
  }
}

}  // namespace jarnevon::detail::gpu

namespace jarnevon::JARNEVON_BACKEND {

/// `host/launch.hpp` documents what a kernel is.
template <class Kernel>
Status launch(Device const& /*device*/, Stream stream, std::int64_t workgroups, Kernel kernel) {
  JARNEVON_TRY(detail::check_grid(workgroups, Kernel::workgroup_size));
  if (workgroups == 0) return {};
  // Unlike <<<>>>, this call returns its own error. From ROCm 7 on, the "last" error may be someone else's.
  void* arguments[] = {&kernel};
  return detail::gpu::status_of(JARNEVON_API(LaunchKernel)(
      reinterpret_cast<void const*>(&detail::gpu::run_kernel<Kernel>), dim3(static_cast<unsigned>(workgroups)),
      dim3(Kernel::workgroup_size), arguments, 0, stream));
}

}  // namespace jarnevon::JARNEVON_BACKEND
