#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <jarnevon/table/detail/classes/ranker.hpp>
#include <jarnevon/table/detail/lookup/binding.hpp>

namespace jarnevon::detail {

/// A table's classes, with their names mapped to today's operation by the rules that rows follow.
class BoundClasses {
 public:
  /// Only another device's classes are given a reason.
  JARNEVON_COLD constexpr BoundClasses(OperationInfo const& operation, PackedClasses const& packed,
                                       char const* reason = nullptr)
      : ranker_{packed.inputs, packed.forest},
        key_(bind_key(operation, packed)),
        reason_(reason != nullptr ? reason : packed.reason),
        is_foreign_(reason != nullptr) {
    for (std::size_t input = 0; input < packed.inputs.numbers + packed.inputs.symbolic; ++input) {
      auto const word = find_input(operation, packed.names[input]);
      if (word == input_count(operation)) return;
      ranker_.slots[input] = input_slot(operation, word);
    }
    ranker_.base_costs.fill(unranked_cost);
    for (std::size_t place = 0; place < packed.forest.candidates; ++place) {
      ranker_.base_costs[place] = packed.base_costs[place];
      candidate_at_[place] = bind_variant(operation, packed.variants[place]);
    }
    valid_ = key_.valid();
  }

  /// False if the operation has lost a field or feature that they read, or gained a field without a rule.
  constexpr bool valid() const { return valid_; }

  constexpr bool ranks(int candidate) const {
    auto const last = candidate_at_.begin() + ranker_.forest.candidates;
    return std::ranges::find(candidate_at_.begin(), last, candidate) != last;
  }

  constexpr bool is_foreign() const { return is_foreign_; }

  /// Whether the workload is near enough to those that were measured. It computes the `features` for `offer`.
  JARNEVON_INLINE constexpr bool reaches(OperationInfo const& operation, Words words, Features& features) const {
    return key_.admits(words) && ranker_.place(operation, words, features);
  }

  /// Offers the candidates, best first, until `take(offer, false)` returns true, and says whether it did.
  template <class Take>
  JARNEVON_INLINE constexpr bool offer(Features const& features, Take const& take) const {
    auto order = ranker_.order(features);
    for (auto next = order.take(); next.cost != unranked_cost; next = order.take()) {
      Choice const offer{.index = candidate_at_[next.place],
                         .source = Source::classes,
                         .is_borrowed = is_foreign_,
                         .score = -next.cost,
                         .reason = reason_,
                         .evidence = ranker_.forest.evidence[order.first_leaf()]};
      if (take(offer, false)) return true;
    }
    return false;
  }

 private:
  static constexpr std::size_t find_input(OperationInfo const& operation, std::string_view name) {
    auto const field = find_field(operation.fields, name);
    return field < operation.fields.size() ? field : field + find_field(operation.offered.fields, name);
  }

  static constexpr ColumnBinding bind_key(OperationInfo const& operation, PackedClasses const& packed) {
    std::array<std::string_view, max_fields> columns{};
    std::size_t count = 0;
    for (auto const name : packed.names) {
      auto const word = find_input(operation, name);
      bool const is_offered = word >= operation.fields.size() && word < input_count(operation);
      if (!is_offered && count < max_fields) columns[count++] = name;
    }
    return {operation.fields, std::span{columns}.first(count)};
  }

  ClassRanker ranker_;
  ColumnBinding key_;
  std::array<int, max_class_candidates> candidate_at_ = {};
  char const* reason_;
  bool is_foreign_;
  bool valid_ = false;
};

}  // namespace jarnevon::detail
