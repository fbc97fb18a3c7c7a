#pragma once

#include <array>
#include <string_view>

#include <jarnevon/core/space.hpp>
#include <jarnevon/ops/gemm/split_k.hpp>
#include <jarnevon/ops/gemm/thin.hpp>
#include <jarnevon/ops/gemm/tiled.hpp>
#include <jarnevon/ops/gemm/vendor.hpp>

namespace jarnevon {

/// For another set of candidates, derive from this and declare `candidates` again.
struct Gemm {
  static constexpr std::string_view name = "gemm";
  using Workload = GemmShape;
  static constexpr std::array field_rules{unkeyed(&GemmShape::alignment), unkeyed(&GemmShape::blas)};

  static constexpr auto general = only(matmul::Tiled{64, 64, 16, 4, 4, 1});
  // clang-format off
  static constexpr auto candidates = join(
      //                       tile    thread vector
      only(matmul::Tiled {256, 128,  8, 16, 8, 4},
           matmul::Tiled {128, 128,  8,  8, 8, 4},
           matmul::Tiled {128, 128, 16,  8, 8, 4},
           matmul::Tiled {128,  64,  8,  8, 8, 4},
           matmul::Tiled {128,  32, 16,  8, 4, 4},
           matmul::Tiled { 32, 128, 16,  4, 8, 4},
           matmul::Tiled { 64,  64, 16,  8, 4, 4},
           matmul::Tiled { 32,  32, 16,  4, 4, 4},
           matmul::Tiled {128, 128,  8,  8, 8, 1},
           matmul::Tiled { 32,  32,  8,  4, 4, 1}),
      general,
      only(matmul::SplitK{128, 128,  8,  8, 8, 4, 2},
           matmul::SplitK{128,  32, 16,  8, 4, 4, 3},
           matmul::SplitK{ 32, 128, 16,  4, 8, 4, 3},
           matmul::SplitK{ 64,  64, 16,  8, 4, 4, 3},
           matmul::SplitK{ 32,  32, 16,  4, 4, 4, 4},
           matmul::SplitK{ 64,  64, 16,  4, 4, 1, 2}),
      grid<matmul::Thin>({1, 4}, {false, true}), only(matmul::Rocblas{}), only(matmul::Cublas{}));
  // clang-format on

  static constexpr Support accepts(GemmShape const& shape) {
    constexpr std::int64_t limit = std::int64_t{1} << 30;
    if (std::min({shape.m, shape.n, shape.k, shape.batch}) < 0 ||
        std::max({shape.m, shape.n, shape.k, shape.batch}) > limit) {
      return unsupported("m, n, k and batch must be from 0 to 2^30");
    }
    // Kernels number their workgroups in 32 bits.
    if (cost::times(cost::ceil_div(shape.m, 32) * cost::ceil_div(shape.n, 32), shape.batch) > limit / 2) {
      return unsupported("the matrices C have more than 2^29 blocks of 32 x 32");
    }
    return supported_if(shape.type <= Scalar::f64, "type must be f16, bf16, f32 or f64");
  }
};

/// Runs the decision's candidate on `stream`. It does not allocate, wait or read back, so it can be captured. With
/// a BLAS candidate, that is up to the handle.
///
/// `decision` must have been made for `workload_of(arguments)`.
template <class Op, std::uint64_t Edition, class T>
Status gemm(Decision<Op, Edition> const& decision, GemmArguments<T> const& arguments, Workspace workspace,
            backend::Stream stream = {}) {
  detail::StoredMatrices<T> const stored{arguments};
  if (stored.a.ld < stored.a.rows || stored.b.ld < stored.b.rows || stored.c.ld < stored.c.rows) {
    return {StatusCode::invalid_argument, "a leading dimension is less than the rows of its matrix, as stored"};
  }
  if (arguments.batch > 1 && stored.c.stride == 0 && arguments.m > 0 && arguments.n > 0) {
    return {StatusCode::invalid_argument,
            "the stride of C is 0, so the products of the batch would overwrite each other"};
  }
  return detail::run_decision(decision, workload_of(arguments), arguments, workspace, stream);
}

}  // namespace jarnevon
