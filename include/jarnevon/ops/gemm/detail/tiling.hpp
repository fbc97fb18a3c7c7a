#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/details.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/gemm/detail/tile_kernel.hpp>

// The policy that the tiled strategies share.
namespace jarnevon::detail {

struct GemmTiling {
  int m;
  int n;
  int k;
  int thread_m;
  int thread_n;
  int vector_width;

  JARNEVON_INLINE constexpr int workgroup_size() const { return m / thread_m * (n / thread_n); }

  /// Elements in one load.
  JARNEVON_INLINE constexpr int width(Scalar type) const { return std::min(vector_width, type == Scalar::f64 ? 2 : 4); }
  JARNEVON_INLINE constexpr std::int64_t blocks(GemmShape const& shape) const {
    return static_cast<std::int64_t>(pieces(shape.m, m) * pieces(shape.n, n)) * shape.batch;
  }
  JARNEVON_INLINE constexpr cost::Tile tile(Scalar type, int splits) const {
    return {m, n, k, workgroup_size(), 2, width(type) * element_bytes(type), splits};
  }
  JARNEVON_INLINE constexpr cost::Resources resources(Scalar type) const {
    return {workgroup_size(), tile_registers(thread_m, thread_n, sum_bytes(type)),
            2 * k * ((m + n) * sum_bytes(type) + 32) + 16};
  }

  /// The limits of every target, so that a kernel beyond them need not be compiled.
  JARNEVON_INLINE constexpr Support fits(Scalar type) const {
    if (resources(type).registers > 255) return unsupported("its register tile is too large for this type");
    return supported_if(resources(type).lds_bytes <= 48 << 10, "its slices need too much LDS for this type");
  }
  JARNEVON_INLINE constexpr Support supports(GemmShape const& shape) const {
    if (auto const support = fits(shape.type); !support) return support;
    if (vector_width == 1) return supported;
    auto const lengths = shape.m | (shape.trans_a || !shape.trans_b ? shape.k : 0) | (shape.trans_b ? shape.n : 0);
    int const elements = width(shape.type);
    if ((lengths & (elements - 1)) != 0) return unsupported("vector loads need columns of a whole number of vectors");
    return supported_if(shape.alignment >= elements * element_bytes(shape.type), "vector loads need aligned columns");
  }

  JARNEVON_INLINE constexpr std::int64_t estimate_ns(GemmShape const& shape, Device const& device, int splits) const {
    return cost::tile_ns(device, product_of(shape), tile(shape.type, splits), resources(shape.type));
  }
  constexpr Details details(GemmShape const& shape, int splits) const {
    return {{"workgroup_m", m / thread_m},
            {"workgroup_n", n / thread_n},
            {"workgroups", blocks(shape) * splits},
            {"splits", splits},
            {"lds_bytes", resources(shape.type).lds_bytes}};
  }
};

template <class C, class T>
Status multiply_tiles(StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments, int splits) {
  constexpr GemmTiling tiling = C::config.tiling();
  if constexpr (!tiling.fits(scalar_of<T>)) {
    return {StatusCode::invalid_argument, tiling.fits(scalar_of<T>).refusal};
  } else {
    constexpr int width = tiling.width(scalar_of<T>);
    using Kernel = GemmTileKernel<T, tiling.m, tiling.n, tiling.k, tiling.thread_m, tiling.thread_n, width>;
    static_assert(sizeof(typename Kernel::Shared) == tiling.resources(scalar_of<T>).lds_bytes);
    auto const blocks_m = cost::ceil_div(arguments.m, tiling.m);
    auto const blocks_n = cost::ceil_div(arguments.n, tiling.n);
    Kernel const kernel{operands_of(arguments),
                        partial_sums<T>(call, splits, tiling.k, blocks_m * tiling.m, blocks_n * tiling.n),
                        static_cast<unsigned>(blocks_m), static_cast<unsigned>(blocks_n)};
    JARNEVON_TRY(launch_tasks(call, tiling.blocks(call.workload) * splits, kernel));
    return add_splits(call, kernel.partial, kernel.operands.c);
  }
}

}  // namespace jarnevon::detail
