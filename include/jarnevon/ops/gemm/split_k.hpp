#pragma once

#include <string_view>

#include <jarnevon/ops/gemm/detail/tiling.hpp>

namespace jarnevon::matmul {

/// `Tiled`, with k split among enough workgroups to give each compute unit `workgroups_per_unit`. It runs the same
/// kernels, so it adds nothing to compile.
struct SplitK {
  static constexpr std::string_view name = "split-k";
  int tile_m;
  int tile_n;
  int tile_k;
  int thread_m;
  int thread_n;
  int vector_width;
  int workgroups_per_unit;

  JARNEVON_INLINE constexpr detail::GemmTiling tiling() const {
    return {tile_m, tile_n, tile_k, thread_m, thread_n, vector_width};
  }
  JARNEVON_INLINE constexpr int least_depth() const { return 4 * tile_k; }
  JARNEVON_INLINE constexpr int splits(GemmShape const& shape, Device const& device) const {
    return detail::split_count(tiling().blocks(shape), workgroups_per_unit * device.compute_units, shape.k,
                               least_depth());
  }

  JARNEVON_INLINE constexpr Support supports(GemmShape const& shape, Device const& device) const {
    auto const needed = detail::worth_splitting(tiling().blocks(shape), workgroups_per_unit * device.compute_units,
                                                shape.k, least_depth());
    return needed ? tiling().supports(shape) : needed;
  }
  constexpr Determinism determinism(GemmShape const& /*shape*/) const { return Determinism::run_to_run; }
  JARNEVON_INLINE constexpr std::int64_t workspace_bytes(GemmShape const& shape, Device const& device) const {
    return tiling().blocks(shape) * splits(shape, device) * tile_m * tile_n * detail::sum_bytes(shape.type);
  }
  JARNEVON_INLINE constexpr Score score(GemmShape const& shape, Device const& device) const {
    return predicted_ns(tiling().estimate_ns(shape, device, splits(shape, device)),
                        "C is too small to fill the device, and k is long enough to split");
  }
  constexpr Details details(GemmShape const& shape, Device const& device) const {
    return tiling().details(shape, splits(shape, device));
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments) {
    return detail::multiply_tiles<C>(call, arguments, C::config.splits(call.workload, call.device));
  }
};

}  // namespace jarnevon::matmul

BOOST_HANA_ADAPT_STRUCT(jarnevon::matmul::SplitK, tile_m, tile_n, tile_k, thread_m, thread_n, vector_width,
                        workgroups_per_unit);
