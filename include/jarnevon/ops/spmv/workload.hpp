#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>

namespace jarnevon {

namespace detail {
/// A row with at most this many entries counts as short.
inline constexpr int short_row_length = 4;
}  // namespace detail

/// Hints steer the choice. A wrong one may cost time, but never changes what is computed.
struct CsrShape {
  std::int64_t rows = 0;
  std::int64_t nnz = 0;
  Scalar type = Scalar::f64;
  Scalar index = Scalar::i32;
  Hint max_row = {};     ///< Entries in the longest row.
  Hint short_rows = {};  ///< The percentage of rows that are short.
  Hint reuse = {};  ///< Products that will follow one `prepare_spmv`. Without it, each call pays for its own set-up.
};

/// A matrix in device memory. `row_offsets` has `rows + 1` elements, from 0 to `nnz`.
template <class T, class Index = std::int32_t>
struct CsrView {
  std::int64_t rows = 0;
  std::int64_t nnz = 0;
  Index const* row_offsets = nullptr;
  Index const* columns = nullptr;
  T const* values = nullptr;
};

/// y = alpha A x + beta y. If `beta` is 0, `y` is not read, so it may hold NaN. `x` and `y` must not overlap.
template <class T, class Index = std::int32_t>
struct SpmvArguments {
  CsrView<T, Index> matrix = {};
  T const* x = nullptr;
  T* y = nullptr;
  T alpha = 1;
  T beta = 0;
  bool prepared = false;  ///< The workspace holds what `prepare_spmv` left there, so the call skips the set-up.
};

/// The workload without hints.
template <class T, class Index>
constexpr CsrShape workload_of(SpmvArguments<T, Index> const& arguments) {
  return {arguments.matrix.rows, arguments.matrix.nnz, scalar_of<T>, scalar_of<Index>};
}

/// `shape` with the hints that a host copy of its row offsets gives.
template <class Index>
constexpr CsrShape with_hints(CsrShape shape, std::span<Index const> row_offsets) {
  std::int64_t longest = 0;
  std::int64_t short_rows = 0;
  for (std::size_t row = 1; row < row_offsets.size(); ++row) {
    std::int64_t const length = row_offsets[row] - row_offsets[row - 1];
    longest = std::max(longest, length);
    short_rows += length <= detail::short_row_length ? 1 : 0;
  }
  shape.max_row = longest;
  shape.short_rows = shape.rows > 0 ? 100 * short_rows / shape.rows : 0;
  return shape;
}

}  // namespace jarnevon

BOOST_HANA_ADAPT_STRUCT(jarnevon::CsrShape, rows, nnz, type, index, max_row, short_rows, reuse);
