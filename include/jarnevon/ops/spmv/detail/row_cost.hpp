#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/ops/spmv/detail/row.hpp>

namespace jarnevon::detail {

constexpr std::int64_t mean_row(CsrShape const& shape) {
  return cost::ceil_div(shape.nnz, std::max<std::int64_t>(shape.rows, 1));
}

constexpr std::int64_t longest_row(CsrShape const& shape) {
  return std::max(mean_row(shape), shape.max_row.value_or(0));
}

constexpr std::int64_t short_percent(CsrShape const& shape) {
  return std::clamp<std::int64_t>(shape.short_rows.value_or(0), 0, 99);
}

/// The mean length of the rows that are not short, which hold nearly all the entries.
constexpr std::int64_t other_row(CsrShape const& shape) {
  return std::min(cost::times(mean_row(shape), 100) / (100 - short_percent(shape)), longest_row(shape));
}

/// The matrix, x and y, once each.
constexpr std::int64_t streamed_bytes(CsrShape const& shape) {
  int const entry_bytes = size_of(shape.type) + size_of(shape.index);
  return cost::times(shape.nnz, entry_bytes) + cost::times(shape.rows, entry_bytes + size_of(shape.type));
}

/// One product's share of a set-up.
constexpr std::int64_t per_product(CsrShape const& shape, std::int64_t set_up_ns) {
  return set_up_ns / std::max<std::int64_t>(shape.reuse.value_or(1), 1);
}

/// The cost model of a kernel that gives each row the same number of threads.
struct RowTeam {
  int workgroup_size;
  std::int64_t threads;     ///< For one row.
  std::int64_t combine_ns;  ///< To add up their shares.

  static constexpr std::int64_t line_entries = 32;

  /// A thread waits for the row's offsets, and for x in each batch. It waits for the columns too, unless an earlier
  /// batch brought their cache line.
  constexpr std::int64_t row_ns(std::int64_t length) const {
    auto const batch = threads * entries_in_flight;
    auto const waits = 1 + cost::ceil_div(length, batch) + cost::ceil_div(length, std::max(batch, line_entries));
    return cost::times(waits, cost::memory_latency_ns) + combine_ns;
  }

  constexpr std::int64_t estimate_ns(CsrShape const& shape, Device const& device) const {
    auto const mean = mean_row(shape);
    auto bytes = streamed_bytes(shape);
    // A batch of a narrow team covers part of a cache line, and the rest may be evicted before the next batch.
    if (auto const batch = threads * entries_in_flight; batch < std::min(mean, line_entries)) {
      bytes += bytes / batch * (std::min(mean, line_entries) - batch) / 4;
    }
    // A workgroup lasts as long as its slowest row, so short rows help only when whole workgroups are short.
    auto const rows_together = std::max<std::int64_t>(workgroup_size / threads, 1);
    auto const other_percent = std::min<std::int64_t>((100 - short_percent(shape)) * rows_together, 100);
    auto const typical_ns = (other_percent * row_ns(other_row(shape)) + (100 - other_percent) * row_ns(1)) / 100;
    return cost::estimate_ns(device, {{workgroup_size},
                                      cost::ceil_div(cost::times(shape.rows, threads), workgroup_size),
                                      bytes,
                                      typical_ns,
                                      row_ns(longest_row(shape))});
  }
};

}  // namespace jarnevon::detail
