#pragma once

#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/reduce/detail/tiles.hpp>

namespace jarnevon::reduction {

/// The canonical order. It depends on `n` alone: not on the device, its subgroup size, or the input's alignment.
struct FixedOrder {
  static constexpr std::string_view name = "fixed-order";

  static constexpr detail::Tiling tiling() { return {256, 8, false, false, 2048}; }
  constexpr Support supports(ReduceShape const& shape, Device const& /*device*/) const {
    return tiling().supports(shape);
  }
  constexpr Determinism determinism(ReduceShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(ReduceShape const& shape, Device const& /*device*/) const {
    return tiling().workspace_bytes(shape);
  }
  constexpr Score score(ReduceShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device), "the canonical order gives the same bits under any table");
  }
  constexpr Details details(ReduceShape const& shape, Device const& /*device*/) const {
    return {{"workgroups", tiling().workgroups(shape)}, {"lds_bytes", tiling().lds_bytes(shape)}};
  }

  template <class C, class Arguments>
  static Status launch(detail::StrategyCall<ReduceShape> const& call, Arguments const& arguments) {
    return detail::reduce_tiles<256, 8, false, false>(call, tiling().workgroups(call.workload), arguments);
  }
};

}  // namespace jarnevon::reduction
