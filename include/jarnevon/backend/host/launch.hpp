#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <jarnevon/backend/detail/grid.hpp>
#include <jarnevon/backend/host/detail/memory.hpp>
#include <jarnevon/backend/host/stream.hpp>
#include <jarnevon/backend/host/thread.hpp>

namespace jarnevon::detail::host {

struct Grid {
  std::int64_t workgroups;
  int workgroup_size;
  int subgroup_size;
  std::size_t shared_bytes;
};

/// Calls a kernel, given as its bytes, with its shared memory.
using Invoke = void (*)(std::byte const* kernel, jarnevon::host::Thread const&, std::byte* shared);

inline Status run_grid(Grid const& grid, Invoke invoke, std::byte const* kernel) {
  std::byte* shared = nullptr;
  JARNEVON_TRY(allocate(shared, grid.shared_bytes));
  auto& group = Workgroup::instance();
  std::int64_t workgroup = 0;
  Workgroup::Body const body = [&](int thread) {
    invoke(kernel, {group, {thread, workgroup, grid.workgroups, grid.subgroup_size}}, shared);
  };
  Status status;
  for (std::int64_t step = 0; status && step < grid.workgroups; ++step) {
    workgroup = group.reversed ? grid.workgroups - 1 - step : step;
    std::fill_n(shared, grid.shared_bytes, std::byte{0xff});  // NaN, so that reading too early shows.
    status = group.run(grid.workgroup_size, grid.subgroup_size, body);
  }
  ::operator delete(shared, std::align_val_t{256});
  return status;
}

/// Not a template, because a program launches hundreds of kernel types and each `std::function` costs build time.
inline Status submit_grid(Queue* stream, Grid const& grid, Invoke invoke, std::span<std::byte const> kernel) {
  std::vector<std::max_align_t> arguments(kernel.size() / sizeof(std::max_align_t) + 1);
  std::copy(kernel.begin(), kernel.end(), reinterpret_cast<std::byte*>(arguments.data()));
  return Scheduler::instance().submit(
      stream, {[=] { return run_grid(grid, invoke, reinterpret_cast<std::byte const*>(arguments.data())); }});
}

template <class Kernel>
void invoke_kernel(std::byte const* kernel, jarnevon::host::Thread const& thread, [[maybe_unused]] std::byte* shared) {
  if constexpr (UsesSharedMemory<Kernel>) {
    (*reinterpret_cast<Kernel const*>(kernel))(thread, *reinterpret_cast<typename Kernel::Shared*>(shared));
  } else {
    (*reinterpret_cast<Kernel const*>(kernel))(thread);
  }
}

}  // namespace jarnevon::detail::host

namespace jarnevon::host {

/// Runs `kernel` for each thread of `workgroups` workgroups, at the subgroup size of `device`.
///
/// A kernel is a trivially copyable struct of its arguments, with `static constexpr int workgroup_size` and
/// `JARNEVON_DEVICE void operator()(Thread const&) const`. If it has a type `Shared`, the call also gets the
/// workgroup's uninitialised `Shared&`. If it has `static constexpr int max_registers`, nvcc keeps to the occupancy
/// that gives.
template <class Kernel>
Status launch(Device const& device, Stream stream, std::int64_t workgroups, Kernel const& kernel) {
  static_assert(Kernel::workgroup_size <= detail::host::Workgroup::max_size &&
                alignof(Kernel) <= alignof(std::max_align_t));
  JARNEVON_TRY(detail::check_grid(workgroups, Kernel::workgroup_size));
  detail::host::Grid grid{workgroups, Kernel::workgroup_size, device.subgroup_size, 0};
  if constexpr (detail::UsesSharedMemory<Kernel>) grid.shared_bytes = sizeof(typename Kernel::Shared);
  return submit_grid(stream, grid, detail::host::invoke_kernel<Kernel>, std::as_bytes(std::span{&kernel, 1}));
}

/// While one exists, workgroups, subgroups and lanes run from last to first. A kernel with all its barriers gives the
/// same result in both orders.
class ReversedLanes {
 public:
  ReversedLanes() { detail::host::Workgroup::instance().reversed = true; }
  ReversedLanes(ReversedLanes const&) = delete;
  ReversedLanes& operator=(ReversedLanes const&) = delete;
  ~ReversedLanes() { detail::host::Workgroup::instance().reversed = false; }
};

}  // namespace jarnevon::host
