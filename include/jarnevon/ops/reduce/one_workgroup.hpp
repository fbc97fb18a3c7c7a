#pragma once

#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/reduce/detail/tiles.hpp>

namespace jarnevon::reduction {

/// One workgroup reads everything: one launch, and no workspace.
struct OneWorkgroup {
  static constexpr std::string_view name = "one-workgroup";

  static constexpr detail::Tiling tiling() { return {256, 8, false, true, 1}; }
  constexpr Support supports(ReduceShape const& shape, Device const& /*device*/) const {
    return tiling().supports(shape);
  }
  constexpr Determinism determinism(ReduceShape const& shape) const { return detail::fixed_order_determinism(shape); }
  constexpr Score score(ReduceShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device), "one workgroup needs no second launch and no workspace");
  }
  constexpr Details details(ReduceShape const& shape, Device const& /*device*/) const {
    return {{"workgroups", tiling().workgroups(shape)}, {"lds_bytes", tiling().lds_bytes(shape)}};
  }

  template <class C, class Arguments>
  static Status launch(detail::StrategyCall<ReduceShape> const& call, Arguments const& arguments) {
    return detail::reduce_tiles<256, 8, false, true>(call, 1, arguments);
  }
};

}  // namespace jarnevon::reduction
