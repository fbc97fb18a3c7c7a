#pragma once

#include <string_view>

#include <jarnevon/ops/gemm/detail/tiling.hpp>

namespace jarnevon::matmul {

/// A workgroup for each `tile_m` x `tile_n` block of C, and a thread for each `thread_m` x `thread_n` of that. It adds
/// products in the order of k, which is the canonical order.
struct Tiled {
  static constexpr std::string_view name = "tiled";
  int tile_m;
  int tile_n;
  int tile_k;
  int thread_m;
  int thread_n;
  int vector_width;  ///< Elements in one load, up to 16 bytes: 1, 2 or 4.

  JARNEVON_INLINE constexpr detail::GemmTiling tiling() const {
    return {tile_m, tile_n, tile_k, thread_m, thread_n, vector_width};
  }
  JARNEVON_INLINE constexpr Support supports(GemmShape const& shape, Device const& /*device*/) const {
    return tiling().supports(shape);
  }
  constexpr Determinism determinism(GemmShape const& /*shape*/) const { return Determinism::any_table; }
  JARNEVON_INLINE constexpr Score score(GemmShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device, 1),
                        "this tile best trades reuse against filling the device");
  }
  constexpr Details details(GemmShape const& shape, Device const& /*device*/) const {
    return tiling().details(shape, 1);
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments) {
    return detail::multiply_tiles<C>(call, arguments, 1);
  }
};

}  // namespace jarnevon::matmul

BOOST_HANA_ADAPT_STRUCT(jarnevon::matmul::Tiled, tile_m, tile_n, tile_k, thread_m, thread_n, vector_width);
