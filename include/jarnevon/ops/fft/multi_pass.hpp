#pragma once

#include <cstdint>
#include <string_view>

#include <jarnevon/core/requirements.hpp>
#include <jarnevon/ops/fft/detail/transform.hpp>

namespace jarnevon::fourier {

/// The first pass reads columns, and the next needs them as rows.
enum class Transpose : std::uint8_t {
  fused,     ///< The pass turns its tile in LDS.
  separate,  ///< A kernel of its own does, at the price of one more trip through memory.
};

}  // namespace jarnevon::fourier

JARNEVON_ADAPT_ENUM(jarnevon::fourier::Transpose, fused, separate);

namespace jarnevon::fourier {

/// The length is split into factors, and each takes one pass over tiles of columns.
struct MultiPass {
  static constexpr std::string_view name = "multi-pass";
  int workgroup_size;
  int radix;          ///< The largest.
  int segment_bytes;  ///< The least width of a tile. A narrower tile is longer, which may save a pass.
  Transpose transpose;

  constexpr detail::FftTiling tiling() const {
    return {workgroup_size, radix, segment_bytes, transpose == Transpose::separate};
  }
  constexpr Support supports(FftShape const& shape, Device const& /*device*/) const { return tiling().supports(shape); }
  constexpr Determinism determinism(FftShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr std::int64_t workspace_bytes(FftShape const& shape, Device const& /*device*/) const {
    return tiling().workspace_bytes(shape);
  }
  constexpr Score score(FftShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device), "several passes share each transform among workgroups");
  }
  constexpr Details details(FftShape const& shape, Device const& /*device*/) const { return tiling().details(shape); }

  template <class C, class T>
  static Status launch(detail::StrategyCall<FftShape> const& call, detail::Transform<T> const& transform) {
    return detail::run_passes<C::config.workgroup_size, C::config.radix>(call, C::config.tiling(), transform);
  }
};

}  // namespace jarnevon::fourier

BOOST_HANA_ADAPT_STRUCT(jarnevon::fourier::MultiPass, workgroup_size, radix, segment_bytes, transpose);
