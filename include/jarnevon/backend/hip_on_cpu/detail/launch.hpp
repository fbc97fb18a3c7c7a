#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include <jarnevon/backend/hip_on_cpu/detail/kernel.hpp>
#include <jarnevon/backend/hip_on_cpu/detail/streams.hpp>
#include <jarnevon/backend/hip_on_cpu/detail/untyped_call.hpp>

namespace jarnevon::detail::host {

/// Refuses what an AMD GPU refuses. `kernel` may be null if its address is not known.
inline hipError_t launch_grid(void const* kernel, dim3 grid, dim3 block, std::size_t shared_bytes, Queue* stream,
                              std::function<void()> const& thread) {
  LaunchShape const shape{
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, symbol_of(kernel).shared_bytes + shared_bytes};
  auto const limit =
      passed_limit(shape, {Workgroup::max_size, Workgroup::max_size, max_dynamic_shared, hip_grid_limits(shape.block)});
  if (limit.error != 0) {
    note_refusal(shape, limit);
    return report(static_cast<hipError_t>(limit.error));
  }
  return enqueue(stream,
                 [=, wave_size = plain_wave_size()] { run_plain_grid(grid, block, shared_bytes, wave_size, thread); });
}

/// Finds the function that a kernel's name means: its only one, or the one that takes exactly these arguments.
template <class... Arguments>
struct AddressFor {
  template <class... Parameters>
  static auto of(void (*kernel)(Parameters...), int /*preferred*/) {
    return kernel;
  }
  static auto of(void (*kernel)(Arguments...), long /*otherwise*/) { return kernel; }
};

/// The arguments are copied now, as a launch copies them.
template <class Kernel, class... Arguments>
std::function<void()> bind_arguments(Kernel kernel, Arguments const&... arguments) {
  return [=] { kernel(arguments...); };
}

/// `kernel` calls the kernel by name, which allows default arguments and deduction. Where its address serves as well,
/// all kernels with the same parameters share one `bind_arguments`, which saves compile time.
template <class Address, class Kernel, class... Arguments>
void launch_plain([[maybe_unused]] Address address, [[maybe_unused]] Kernel kernel, dim3 grid, dim3 block,
                  std::size_t shared_bytes, Queue* stream, Arguments... arguments) {
  constexpr AddressFor<Arguments...> finder;
  void const* function = nullptr;
  if constexpr (requires { address(finder); }) function = reinterpret_cast<void const*>(address(finder));
  if constexpr (requires { address(finder)(std::as_const(arguments)...); }) {
    launch_grid(function, grid, block, shared_bytes, stream, bind_arguments(address(finder), arguments...));
  } else {
    launch_grid(function, grid, block, shared_bytes, stream, bind_arguments(kernel, arguments...));
  }
}

}  // namespace jarnevon::detail::host

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define hipLaunchKernelGGL(kernel, ...)                                        \
  ::jarnevon::detail::host::launch_plain(                                      \
      [=](auto jarnevon_address) -> decltype(jarnevon_address.of(kernel, 0)) { \
        return jarnevon_address.of(kernel, 0);                                 \
      },                                                                       \
      [=](auto const&... jarnevon_arguments) { kernel(jarnevon_arguments...); }, __VA_ARGS__)

inline hipError_t hipLaunchKernel(void const* kernel, dim3 grid, dim3 block, void** arguments,
                                  std::size_t shared_bytes = 0, hipStream_t stream = nullptr) {
  auto const call = jarnevon::detail::host::UntypedCall::bind(kernel, arguments);
  if (!call) return jarnevon::detail::host::report(hipErrorNotSupported);
  return jarnevon::detail::host::launch_grid(kernel, grid, block, shared_bytes, stream, *call);
}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
