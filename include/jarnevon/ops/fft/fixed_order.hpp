#pragma once

#include <string_view>

#include <jarnevon/core/requirements.hpp>
#include <jarnevon/ops/fft/detail/transform.hpp>

namespace jarnevon::fourier {

/// The canonical order. Its radices and passes depend on `n` and the type alone, and it serves every length.
struct FixedOrder {
  static constexpr std::string_view name = "fixed-order";

  /// The largest tile that every GPU's LDS holds.
  static constexpr int radix(Scalar type) { return type == Scalar::f32 ? 16 : 8; }
  static constexpr detail::FftTiling tiling(FftShape const& shape) {
    detail::FftTiling const in_lds{256, radix(shape.type)};
    return in_lds.supports(shape) ? in_lds : detail::FftTiling{256, radix(shape.type), 64};
  }

  constexpr Determinism determinism(FftShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(FftShape const& shape, Device const& /*device*/) const {
    return tiling(shape).workspace_bytes(shape);
  }
  /// A nanosecond more, so that a tie goes to the twin whose id shows its parameters.
  constexpr Score score(FftShape const& shape, Device const& device) const {
    return predicted_ns(tiling(shape).estimate_ns(shape, device) + 1,
                        "the canonical order gives the same bits under any table");
  }
  constexpr Details details(FftShape const& shape, Device const& /*device*/) const {
    return tiling(shape).details(shape);
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<FftShape> const& call, detail::Transform<T> const& transform) {
    return detail::run_passes<256, radix(scalar_of<T>)>(call, tiling(call.workload), transform);
  }
};

}  // namespace jarnevon::fourier
