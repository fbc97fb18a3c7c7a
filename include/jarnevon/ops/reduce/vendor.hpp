#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <jarnevon/ops/reduce/detail/tiles.hpp>

#if defined(__HIP__)
#include <iostream>  // rocPRIM 5 uses it without including it.
#include <rocprim/device/device_reduce.hpp>
#elif defined(__CUDACC__)
#include <cub/device/device_reduce.cuh>
#endif

namespace jarnevon::detail {

/// The vendors size their partial results by what the operator returns, and the workspace is sized by `T`.
template <class T, class Combine>
struct CombineAs {
  Combine combine;

  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return static_cast<T>(combine(left, right));
  }
};

}  // namespace jarnevon::detail

// Both candidates exist in every build, so that any build can check and explain a table from any device. Selection
// never calls the driver, so each gives an upper bound on its workspace.
namespace jarnevon::reduction {

struct Rocprim {
  static constexpr std::string_view name = "rocprim";

  /// Typical of rocPRIM's own configurations, which it picks by architecture and type.
  static constexpr int items_per_thread(int element_bytes) { return std::clamp(64 / element_bytes, 1, 16); }

  constexpr Support supports(ReduceShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::amd) return unsupported("rocPRIM needs an AMD GPU");
    if (detail::partial_size(shape) != detail::element_size(shape)) return unsupported("it would add in bfloat16");
    return supported_if(detail::element_size(shape) <= 64, "the elements are too large for LDS");
  }
  constexpr Determinism determinism(ReduceShape const& shape) const { return detail::fixed_order_determinism(shape); }
  constexpr std::int64_t workspace_bytes(ReduceShape const& shape, Device const& /*device*/) const {
    constexpr std::int64_t smallest_tile = 64;  // The tile, and with it the workspace, changes between releases.
    return 2 * detail::element_size(shape) * cost::ceil_div(shape.n, smallest_tile) + 4096;
  }
  constexpr Score score(ReduceShape const& shape, Device const& device) const {
    detail::Tiling const like{256, items_per_thread(detail::element_size(shape)), false, true, cost::saturated};
    return predicted_ns(like.estimate_ns(shape, device), "rocprim::reduce");
  }

  template <class C, class T, class Combine>
  static Status launch([[maybe_unused]] detail::StrategyCall<ReduceShape> const& call,
                       [[maybe_unused]] ReduceArguments<T, Combine> const& arguments) {
#if defined(__HIP__)
    if constexpr (sizeof(T) <= 64 && !detail::sums_in_float<T, Combine>) {
      return detail::with_vendor_storage(call.workspace, [&](std::byte* storage, std::size_t& bytes) {
        return detail::gpu::status_of(rocprim::reduce(storage, bytes, arguments.input, arguments.output,
                                                      arguments.initial, static_cast<std::size_t>(arguments.n),
                                                      detail::CombineAs<T, Combine>{arguments.combine}, call.stream));
      });
    }
#endif
    return {StatusCode::invalid_argument, "rocPRIM needs the hip backend"};
  }
};

struct Cub {
  static constexpr std::string_view name = "cub";

  constexpr Support supports(ReduceShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::nvidia) return unsupported("CUB needs an NVIDIA GPU");
    if (detail::partial_size(shape) != detail::element_size(shape)) return unsupported("it would add in bfloat16");
    return supported_if(detail::element_size(shape) <= 64, "the elements are too large for LDS");
  }
  constexpr Determinism determinism(ReduceShape const& shape) const { return detail::fixed_order_determinism(shape); }
  /// CUB keeps one partial result for each workgroup, and launches up to five times what the device holds.
  constexpr std::int64_t workspace_bytes(ReduceShape const& shape, Device const& device) const {
    return std::int64_t{5} * device.compute_units * device.max_workgroups_per_unit * detail::element_size(shape) + 4096;
  }
  constexpr Score score(ReduceShape const& shape, Device const& device) const {
    detail::Tiling const like{256, 16, true, true, 5 * cost::resident_workgroups(device, {})};
    return predicted_ns(like.estimate_ns(shape, device), "cub::DeviceReduce");
  }

  template <class C, class T, class Combine>
  static Status launch([[maybe_unused]] detail::StrategyCall<ReduceShape> const& call,
                       [[maybe_unused]] ReduceArguments<T, Combine> const& arguments) {
#if defined(__CUDACC__) && !defined(__HIP__)
    if constexpr (sizeof(T) <= 64 && !detail::sums_in_float<T, Combine>) {
      std::size_t bytes = call.workspace.size();
      return detail::gpu::status_of(
          cub::DeviceReduce::Reduce(call.workspace.data(), bytes, arguments.input, arguments.output, arguments.n,
                                    detail::CombineAs<T, Combine>{arguments.combine}, arguments.initial, call.stream));
    } else
#endif
    {
      return {StatusCode::invalid_argument, "CUB needs the cuda backend"};
    }
  }
};

}  // namespace jarnevon::reduction
