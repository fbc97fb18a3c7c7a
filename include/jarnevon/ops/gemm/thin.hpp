#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/gemm/detail/thin_kernel.hpp>

namespace jarnevon::matmul {

/// For a C of few rows or few columns, where memory sets the pace: the wide operand goes straight to registers, and
/// serves `width` rows of the thin one there.
struct Thin {
  static constexpr std::string_view name = "thin";
  int width;
  bool split_k;

  using Layout = detail::ThinLayout;
  static constexpr int workgroups_per_unit = 4;
  static constexpr int least_depth = 2 * Layout::depth;

  JARNEVON_INLINE constexpr std::int64_t wide_blocks(GemmShape const& shape) const {
    return static_cast<std::int64_t>(detail::pieces(std::max(shape.m, shape.n), Layout::rows));
  }
  JARNEVON_INLINE constexpr std::int64_t passes(GemmShape const& shape) const {
    return static_cast<std::int64_t>(detail::pieces(std::min(shape.m, shape.n), width));
  }
  JARNEVON_INLINE constexpr std::int64_t blocks(GemmShape const& shape) const {
    return wide_blocks(shape) * passes(shape) * shape.batch;
  }
  JARNEVON_INLINE constexpr int splits(GemmShape const& shape, Device const& device) const {
    return split_k
               ? detail::split_count(blocks(shape), workgroups_per_unit * device.compute_units, shape.k, least_depth)
               : 1;
  }
  JARNEVON_INLINE constexpr int lds_bytes(Scalar type) const {
    return Layout::threads_along_k * (Layout::rows * width + 1) * detail::sum_bytes(type);
  }

  JARNEVON_INLINE constexpr Support supports(GemmShape const& shape, Device const& device) const {
    if (std::min(shape.m, shape.n) > 4 * width) return unsupported("C has too many rows and too many columns");
    if (!split_k) return supported;
    return detail::worth_splitting(blocks(shape), workgroups_per_unit * device.compute_units, shape.k, least_depth);
  }
  constexpr Determinism determinism(GemmShape const& /*shape*/) const { return Determinism::run_to_run; }
  JARNEVON_INLINE constexpr std::int64_t workspace_bytes(GemmShape const& shape, Device const& device) const {
    return split_k ? shape.m * shape.n * shape.batch * splits(shape, device) * detail::sum_bytes(shape.type) : 0;
  }
  JARNEVON_INLINE constexpr Score score(GemmShape const& shape, Device const& device) const {
    // To the model it is a tile without a second buffer, whose slices pass through the L1 cache and take no LDS.
    auto product = detail::product_of(shape);
    if (product.m < product.n) std::swap(product.m, product.n);
    cost::Tile const tile{Layout::rows, width, Layout::depth, 256, 1, 16, splits(shape, device)};
    cost::Resources const resources{256, (32 + 8 * width) * detail::sum_bytes(shape.type) / 4, lds_bytes(shape.type)};
    return predicted_ns(cost::tile_ns(device, product, tile, resources),
                        "C is thin, so reading the wide operand is all that counts");
  }
  constexpr Details details(GemmShape const& shape, Device const& device) const {
    return {{"workgroups", blocks(shape) * splits(shape, device)},
            {"splits", splits(shape, device)},
            {"lds_bytes", lds_bytes(shape.type)}};
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments) {
    constexpr Thin config = C::config;
    static_assert(config.width >= 1 && config.width <= 4, "jarnevon: a thin GEMM's width is from 1 to 4");
    auto const& shape = call.workload;
    auto const operands = detail::operands_of(arguments);
    bool const wide_is_a = shape.m >= shape.n;
    int const count = config.splits(shape, call.device);
    detail::GemmThinKernel<T, config.width> const kernel{
        detail::ThinOperand<T>{wide_is_a ? operands.a : operands.b},
        detail::ThinOperand<T>{wide_is_a ? operands.b : operands.a},
        operands.c,
        detail::partial_sums<T>(call, count, Layout::depth, shape.m, shape.n),
        operands.k,
        wide_is_a,
        static_cast<unsigned>(config.wide_blocks(shape)),
        static_cast<unsigned>(config.passes(shape))};
    JARNEVON_TRY(detail::launch_tasks(call, config.blocks(shape) * count, kernel));
    return detail::add_splits(call, kernel.partial, operands.c);
  }
};

}  // namespace jarnevon::matmul

BOOST_HANA_ADAPT_STRUCT(jarnevon::matmul::Thin, width, split_k);
