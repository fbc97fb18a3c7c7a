#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <jarnevon/table/detail/lookup/binding.hpp>

namespace jarnevon::detail {

inline constexpr char const* failed_reason = "it failed when it was measured";

/// Packed rows, with their names mapped to today's operation.
struct BoundRows {
  struct Rows {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  PackedRows const* group;
  ColumnBinding columns;
  std::vector<int> candidate_of_variant;
  bool is_foreign;  ///< They are of another device.
  char const* reason;

  constexpr Rows rows_for(Words workload) const {
    Word key[max_fields];
    auto const problem = columns.project(workload, key) ? group->find({key, group->columns.size()}) : group->problems();
    return problem == group->problems() ? Rows{} : Rows{group->starts[problem], group->starts[problem + 1]};
  }

  /// Negative if the row is invalid.
  constexpr int candidate(std::uint32_t row) const { return candidate_of_variant[group->row_variants[row]]; }

  constexpr Choice offer(std::uint32_t row) const {
    return {.index = candidate(row),
            .source = Source::measured,
            .is_borrowed = is_foreign,
            .score = -std::int64_t{group->row_times_ns[row]},
            .reason = reason,
            .passed_over_because = is_failure(group->status(row)) ? failed_reason : nullptr};
  }

  /// Whether no candidate came through these rows' race, and every one that can run the call crashed or timed out.
  /// That tells of the machine, and not of the candidates.
  constexpr bool all_broke_down(Rows rows, OperationInfo const& operation, Query const& query) const {
    if (!is_breakdown(group->status(rows.first))) return false;  // Rows with better news would come first.
    int others = 0;
    for (int index = 0; index < operation.size(); ++index) others += operation.check(index, query).support ? 1 : 0;
    for (auto row = rows.first; row < rows.last; ++row) {
      bool const failed = is_failure(group->status(row)) && candidate(row) >= 0;
      others -= failed && operation.check(candidate(row), query).support ? 1 : 0;
    }
    return others == 0;
  }
};

}  // namespace jarnevon::detail
