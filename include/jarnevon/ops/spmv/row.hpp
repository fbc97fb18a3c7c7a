#pragma once

#include <cstdint>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/ops/spmv/workload.hpp>

// What every SpMV kernel does with one row.
namespace jarnevon::detail {

/// Entries that a thread loads before it uses the first.
inline constexpr int entries_in_flight = 4;

/// The sum over every `Stride`th entry from `at` up to `end`, added in that order.
template <int Stride, class T, class Index>
JARNEVON_DEVICE T partial_dot(SpmvArguments<T, Index> const& arguments, std::int64_t at, std::int64_t end) {
  T sum = 0;
  for (; at < end; at += std::int64_t{entries_in_flight} * Stride) {
    T values[entries_in_flight];
    Index columns[entries_in_flight];
    T xs[entries_in_flight];
    // Past the end, load the first entry again: a branch around each load would make the loads wait for each other.
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) {
      std::int64_t const entry = at + std::int64_t{i} * Stride < end ? at + std::int64_t{i} * Stride : at;
      columns[i] = arguments.matrix.columns[entry];
      values[i] = arguments.matrix.values[entry];
    }
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) xs[i] = arguments.x[columns[i]];
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i)
      sum = at + std::int64_t{i} * Stride < end ? sum + values[i] * xs[i] : sum;
  }
  return sum;
}

/// The share of `row` that falls to `member` of `Members` threads.
template <int Members, class T, class Index>
JARNEVON_DEVICE T row_share(SpmvArguments<T, Index> const& arguments, std::int64_t row, int member) {
  auto const* const offsets = arguments.matrix.row_offsets;
  return partial_dot<Members>(arguments, std::int64_t{offsets[row]} + member, offsets[row + 1]);
}

template <class T, class Index>
JARNEVON_DEVICE void store_row(SpmvArguments<T, Index> const& arguments, std::int64_t row, T sum) {
  T const scaled = arguments.alpha * sum;
  arguments.y[row] = arguments.beta == T{0} ? scaled : scaled + arguments.beta * arguments.y[row];
}

struct Add {
  template <class T>
  JARNEVON_DEVICE T operator()(T left, T right) const {
    return left + right;
  }
};

}  // namespace jarnevon::detail
