#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/device.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon::detail {

/// HIP needs fewer than 2^32 threads in a dimension, and CUDA fewer than 2^31 workgroups.
constexpr std::int64_t max_grid(int workgroup_size) {
  return std::min<std::int64_t>(((std::int64_t{1} << 32) - 1) / workgroup_size, (std::int64_t{1} << 31) - 1);
}

/// The grid for a kernel that strides over `tasks`: one workgroup each, up to a cap that fills the device many times.
constexpr std::int64_t strided_grid(Device const& device, std::int64_t tasks, int workgroup_size) {
  return std::min({tasks, std::int64_t{device.compute_units} * 1024, max_grid(workgroup_size)});
}

template <class Kernel>
concept UsesSharedMemory = requires { typename Kernel::Shared; };

constexpr Status check_grid(std::int64_t workgroups, int workgroup_size) {
  if (workgroups >= 0 && workgroups <= max_grid(workgroup_size)) return {};
  return {StatusCode::grid_too_large, "the launch has more workgroups than a grid can hold"};
}

}  // namespace jarnevon::detail
