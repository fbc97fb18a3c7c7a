#pragma once

#include <cstdint>
#include <type_traits>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/ops/spmv/workload.hpp>

// What every SpMV kernel does with one row.
namespace jarnevon::detail {

/// Entries that a thread loads before it uses the first.
inline constexpr int entries_in_flight = 4;

/// The sum over every `Stride`th entry between `from` and `to`, added in that order.
template <int Stride, class T, class Index>
JARNEVON_DEVICE T partial_dot(SpmvArguments<T, Index> const& arguments, std::int64_t from, std::int64_t to) {
  // With 64-bit positions, comparing and choosing them would be most of the loop. Unsigned ones have room to overshoot.
  using Position = std::make_unsigned_t<Index>;
  auto const end = static_cast<Position>(to);
  T sum = 0;
  JARNEVON_NO_UNROLL
  for (auto at = static_cast<Position>(from); at < end; at += entries_in_flight * Stride) {
    T values[entries_in_flight];
    Index columns[entries_in_flight];
    T xs[entries_in_flight];
    // Past the end, load the first entry again: a branch around each load would make the loads wait for each other.
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) {
      Position const entry = at + i * Stride < end ? at + i * Stride : at;
      columns[i] = arguments.matrix.columns[entry];
      values[i] = arguments.matrix.values[entry];
    }
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) xs[i] = arguments.x[static_cast<Position>(columns[i])];
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) sum = at + i * Stride < end ? sum + values[i] * xs[i] : sum;
  }
  return sum;
}

/// The same for plain `values`, such as the parts of a row.
template <int Stride, class T>
JARNEVON_DEVICE T strided_sum(T const* values, std::int64_t at, std::int64_t end) {
  T sum = 0;
  JARNEVON_NO_UNROLL
  for (; at < end; at += std::int64_t{entries_in_flight} * Stride) {
    T batch[entries_in_flight];
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) batch[i] = values[at + i * Stride < end ? at + i * Stride : at];
    JARNEVON_UNROLL
    for (int i = 0; i < entries_in_flight; ++i) sum = at + i * Stride < end ? sum + batch[i] : sum;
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

}  // namespace jarnevon::detail
