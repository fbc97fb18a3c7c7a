#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <jarnevon/backend/bfloat16.hpp>
#include <jarnevon/backend/half.hpp>
#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>
#include <jarnevon/ops/detail/call.hpp>

// What `cublasHandle_t` and `rocblas_handle` point to.
struct cublasContext;    // NOLINT(readability-identifier-naming)
struct _rocblas_handle;  // NOLINT(readability-identifier-naming)

namespace jarnevon {

struct GemmShape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 1;
  Scalar type = Scalar::f32;
  bool trans_a = false;
  bool trans_b = false;
  int alignment = 16;  ///< In bytes, that every column of every matrix starts on. Not part of the key.
  bool blas = false;   ///< Whether the call brings a handle of the vendor's BLAS. Not part of the key.
};

/// Column-major matrices in device memory: element (row, column) of the `i`th is at `row + column * ld + i * stride`.
template <class T>
struct MatrixView {
  T* data = nullptr;
  std::optional<std::int64_t> ld = {};      ///< If left out, columns follow each other.
  std::optional<std::int64_t> stride = {};  ///< If left out, matrices follow each other. 0 repeats an input.
};

namespace detail {

/// The type in which products of `T` are added up.
template <class T>
using Accumulator = std::conditional_t<std::is_same_v<T, double>, double, float>;

}  // namespace detail

/// C = alpha op(A) op(B) + beta C, for each of `batch` sets of matrices. op(A) is m x k, and op(B) is k x n.
///
/// As in BLAS, C is not read if `beta` is 0, nor are A and B if `alpha` is 0. C must overlap neither them nor itself.
template <class T>
struct GemmArguments {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  MatrixView<T const> a = {};
  MatrixView<T const> b = {};
  MatrixView<T> c = {};
  detail::Accumulator<T> alpha = 1;
  detail::Accumulator<T> beta = 0;
  bool trans_a = false;
  bool trans_b = false;
  std::int64_t batch = 1;
  cublasContext* cublas = nullptr;     ///< Optional. It admits the `cublas` candidate.
  _rocblas_handle* rocblas = nullptr;  ///< Optional. It admits the `rocblas` candidate.
};

namespace detail {

/// A `MatrixView` with nothing left out.
template <class T>
struct StoredMatrix {
  T* data;
  std::int64_t rows;
  std::int64_t ld;
  std::int64_t stride;

  StoredMatrix(MatrixView<T> const& view, std::int64_t stored_rows, std::int64_t columns, std::int64_t batch)
      : data(view.data),
        rows(stored_rows),
        ld(view.ld.value_or(std::max<std::int64_t>(rows, 1))),
        stride(batch > 1 ? view.stride.value_or(rows > 0 ? ld * columns : 0) : 0) {}

  int alignment() const {
    auto const steps = static_cast<std::uint64_t>((rows > 0 ? ld : 0) | stride) * sizeof(T);
    return std::min(alignment_of(data), 1 << std::countr_zero(steps | 16U));
  }
};

template <class T>
struct StoredMatrices {
  StoredMatrix<T const> a;
  StoredMatrix<T const> b;
  StoredMatrix<T> c;

  explicit StoredMatrices(GemmArguments<T> const& of)
      : a(of.a, of.trans_a ? of.k : of.m, of.trans_a ? of.m : of.k, of.batch),
        b(of.b, of.trans_b ? of.n : of.k, of.trans_b ? of.k : of.n, of.batch),
        c(of.c, of.m, of.n, of.batch) {}
};

}  // namespace detail

template <class T>
GemmShape workload_of(GemmArguments<T> const& arguments) {
  static_assert(scalar_of<T> <= Scalar::f64,
                "jarnevon: gemm needs float, double, Half, BFloat16, or a type whose scalar_of is f16 or bf16");
  detail::StoredMatrices<T> const stored{arguments};
  return {.m = arguments.m,
          .n = arguments.n,
          .k = arguments.k,
          .batch = arguments.batch,
          .type = scalar_of<T>,
          .trans_a = arguments.trans_a,
          .trans_b = arguments.trans_b,
          .alignment = std::min({stored.a.alignment(), stored.b.alignment(), stored.c.alignment()}),
          .blas = arguments.cublas != nullptr || arguments.rocblas != nullptr};
}

}  // namespace jarnevon

BOOST_HANA_ADAPT_STRUCT(jarnevon::GemmShape, m, n, k, batch, type, trans_a, trans_b, alignment, blas);
