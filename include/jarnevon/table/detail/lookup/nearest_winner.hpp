#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <jarnevon/table/detail/classes/features.hpp>
#include <jarnevon/table/detail/lookup/bound_rows.hpp>

// A table of winners says nothing of how its candidates do overall. The programs that write such tables serve an
// unlisted size with its neighbour's winner, and so does the look-up.
namespace jarnevon::detail {

/// As in vLLM, the first number is the size that changes from call to call, and counts by its plain difference. The
/// others describe the model, and count first, by their ratios. Of two that are as near, the smaller is nearer.
struct NeighbourDistance {
  std::int32_t others = 0;
  double first = 0;
  double listed = 0;

  friend constexpr auto operator<=>(NeighbourDistance const&, NeighbourDistance const&) = default;
};

/// Nothing if they differ in a name.
constexpr std::optional<NeighbourDistance> neighbour_distance(Fields fields, Words call, Words listed) {
  std::int32_t others = 0;
  std::optional<std::size_t> first;
  auto const value = [&](Words words, std::size_t i) {
    return fields[i].kind == FieldKind::integer || words[i] == absent_word ? static_cast<double>(words[i])
                                                                           : real_of(words[i]);
  };
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].holds_names()) {
      if (call[i] != listed[i]) return std::nullopt;
    } else if (fields[i].kind != FieldKind::symbol && !first) {
      first = i;
    } else if (fields[i].kind != FieldKind::symbol && call[i] != listed[i]) {
      auto const apart = level_of(value(call, i)) - level_of(value(listed, i));
      others += 1 + (apart < 0 ? -apart : apart);
    }
  }
  if (!first) return NeighbourDistance{};
  double const apart = value(call, *first) - value(listed, *first);
  return NeighbourDistance{others, apart < 0 ? -apart : apart, value(listed, *first)};
}

/// The winner of the nearest workload with the call's names, among those that `is_usable(candidate)` accepts. A
/// lender's counts only if the device has none. Winners are `won` rows, or the rows of a group that has one for each
/// workload.
template <class IsUsable>
constexpr Choice nearest_winner(Fields fields, std::span<BoundRows const> groups, Words call,
                                IsUsable const& is_usable) {
  Choice choice{.reason = "the winner of the nearest workload that has a row"};
  NeighbourDistance nearest;
  for (auto const& bound : groups) {
    if (bound.is_foreign && choice.index != no_candidate && !choice.is_borrowed) break;
    auto const& group = *bound.group;
    bool const has_only_winners = group.row_variants.size() == group.problems();
    std::array<std::size_t, max_fields> field_of{};
    for (std::size_t column = 0; column < group.columns.size(); ++column)
      field_of[column] = find_field(fields, group.columns[column]);
    std::array<Word, max_fields> listed{};
    listed.fill(absent_word);
    for (std::size_t problem = 0; problem < group.problems(); ++problem) {
      auto const row = group.starts[problem];
      if (has_only_winners ? !serves(group.status(row)) : group.status(row) != RowStatus::won) continue;
      for (std::size_t column = 0; column < group.columns.size(); ++column)
        listed[field_of[column]] = group.key(problem)[column];
      auto const distance = neighbour_distance(fields, call, listed);
      if (!distance || (choice.index != no_candidate && *distance >= nearest)) continue;
      if (bound.candidate(row) < 0 || !is_usable(bound.candidate(row))) continue;
      nearest = *distance;
      choice.index = bound.candidate(row);
      choice.is_borrowed = bound.is_foreign;
    }
  }
  return choice;
}

}  // namespace jarnevon::detail
