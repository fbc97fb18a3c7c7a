#pragma once

#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/reduce/detail/tiles.hpp>

namespace jarnevon::reduction {

/// Enough workgroups to fill the device stride over the input; a second pass combines their results.
struct GridStride {
  static constexpr std::string_view name = "grid-stride";
  int workgroup_size;
  int items_per_thread;
  bool vector_loads;
  bool shuffles;

  constexpr detail::Tiling tiling(Device const& device) const {
    return {workgroup_size, items_per_thread, vector_loads, shuffles,
            cost::resident_workgroups(device, {workgroup_size})};
  }
  constexpr Support supports(ReduceShape const& shape, Device const& device) const {
    return tiling(device).supports(shape);
  }
  constexpr Determinism determinism(ReduceShape const& shape) const { return detail::fixed_order_determinism(shape); }
  constexpr std::int64_t workspace_bytes(ReduceShape const& shape, Device const& device) const {
    return tiling(device).workspace_bytes(shape);
  }
  constexpr Score score(ReduceShape const& shape, Device const& device) const {
    return predicted_ns(tiling(device).estimate_ns(shape, device),
                        tiling(device).workgroups(shape) == 1 ? "one tile holds the input, so one launch is enough"
                                                              : "many workgroups keep the memory system busy");
  }
  constexpr Details details(ReduceShape const& shape, Device const& device) const {
    return {{"workgroups", tiling(device).workgroups(shape)}, {"lds_bytes", tiling(device).lds_bytes(shape)}};
  }

  template <class C, class Arguments>
  static Status launch(detail::StrategyCall<ReduceShape> const& call, Arguments const& arguments) {
    constexpr GridStride config = C::config;
    return detail::reduce_tiles<config.workgroup_size, config.items_per_thread, config.vector_loads, config.shuffles>(
        call, config.tiling(call.device).workgroups(call.workload), arguments);
  }
};

}  // namespace jarnevon::reduction

BOOST_HANA_ADAPT_STRUCT(jarnevon::reduction::GridStride, workgroup_size, items_per_thread, vector_loads, shuffles);
