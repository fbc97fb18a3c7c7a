#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <jarnevon/io/error.hpp>
#include <jarnevon/ops/spmv/matrix_market.hpp>
#include <jarnevon/ops/spmv/workload.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon::builtin {

/// Row lengths with the shape's total, its longest row and, as far as those allow, its share of short rows.
inline std::vector<std::int64_t> row_lengths(CsrShape const& shape, Random& random) {
  if (shape.rows == 0) return {};
  auto const longest = shape.max_row.value_or((shape.nnz + shape.rows - 1) / shape.rows);
  if (longest > shape.nnz || longest < (shape.nnz + shape.rows - 1) / shape.rows) {
    throw InputError{"max_row must lie between the mean row length and nnz"};
  }
  std::vector<std::int64_t> lengths{longest};
  auto entries_left = shape.nnz - longest;
  auto const short_rows = shape.rows * shape.short_rows.value_or(0) / 100;
  for (auto rows_left = shape.rows - 1; rows_left > 0; --rows_left) {
    bool const is_short = shape.rows - rows_left <= short_rows;
    auto const mean = entries_left / rows_left;
    auto const wanted = is_short ? random.integer(0, std::min<std::int64_t>(detail::short_row_length, 2 * mean))
                                 : random.integer(mean - mean / 2, mean + (mean + 1) / 2);
    // The rows that follow must be able to hold what this one leaves.
    auto const least = std::max<std::int64_t>(entries_left - (rows_left - 1) * longest, 0);
    lengths.push_back(std::clamp(wanted, least, std::min(longest, entries_left)));
    entries_left -= lengths.back();
  }
  random.shuffle(lengths);
  return lengths;
}

/// A matrix of small whole numbers. Each row's entries lie in a band near the diagonal, as in most real matrices.
inline CsrMatrix generated_matrix(CsrShape const& shape, Random& random) {
  auto const lengths = row_lengths(shape, random);
  CsrMatrix matrix{shape.rows, shape.rows};
  for (auto const length : lengths) matrix.cols = std::max(matrix.cols, length);
  for (std::int64_t row = 0; row < shape.rows; ++row) {
    auto const length = lengths[static_cast<std::size_t>(row)];
    auto const gap = std::min<std::int64_t>(matrix.cols / std::max<std::int64_t>(length, 1), 64);
    auto const first = std::clamp<std::int64_t>(row - length * gap / 2, 0, matrix.cols - length * gap);
    for (std::int64_t i = 0; i < length; ++i) matrix.columns.push_back(first + i * gap + random.integer(0, gap - 1));
    matrix.row_offsets.push_back(matrix.nnz() + length);
  }
  matrix.values = random.whole_numbers<double>(shape.nnz, 8);
  return matrix;
}

}  // namespace jarnevon::builtin
