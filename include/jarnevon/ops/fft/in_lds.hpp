#pragma once

#include <string_view>

#include <jarnevon/core/requirements.hpp>
#include <jarnevon/ops/fft/detail/transform.hpp>

namespace jarnevon::fourier {

/// Each workgroup holds whole transforms in LDS, so the data crosses the memory bus once in each direction.
struct InLds {
  static constexpr std::string_view name = "in-lds";
  int workgroup_size;
  int radix;  ///< The largest.

  constexpr detail::FftTiling tiling() const { return {workgroup_size, radix}; }
  constexpr Support supports(FftShape const& shape, Device const& /*device*/) const { return tiling().supports(shape); }
  constexpr Determinism determinism(FftShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr std::int64_t workspace_bytes(FftShape const& shape, Device const& /*device*/) const {
    return tiling().workspace_bytes(shape);
  }
  constexpr Score score(FftShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device), "whole transforms fit in LDS, so one pass is enough");
  }
  constexpr Details details(FftShape const& shape, Device const& /*device*/) const { return tiling().details(shape); }

  template <class C, class T>
  static Status launch(detail::StrategyCall<FftShape> const& call, detail::Transform<T> const& transform) {
    return detail::run_passes<C::config.workgroup_size, C::config.radix>(call, C::config.tiling(), transform);
  }
};

}  // namespace jarnevon::fourier

BOOST_HANA_ADAPT_STRUCT(jarnevon::fourier::InLds, workgroup_size, radix);
