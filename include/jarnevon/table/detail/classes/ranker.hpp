#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/detail/classes/forest.hpp>

namespace jarnevon::detail {

/// A call's words, followed by the features that its operation offers.
using InputWords = std::array<Word, 2 * max_fields>;

constexpr bool has_hints(OperationInfo const& operation, Words words) {
  for (std::size_t i = 0; i < operation.fields.size(); ++i) {
    if (operation.fields[i].is_hint && words[i] != absent_word) return true;
  }
  return false;
}

/// Rows may leave a wildcard field open, which a call cannot: gives such a field its default.
constexpr void fill_open_fields(Fields fields, std::span<Word> words) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (words[i] == absent_word && !fields[i].is_hint) words[i] = fields[i].default_value;
  }
}

enum class Hints : std::uint8_t { kept, dropped };

constexpr InputWords input_words(OperationInfo const& operation, Words words, Hints hints) {
  InputWords inputs{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    inputs[i] = hints == Hints::dropped && operation.fields[i].is_hint ? absent_word : words[i];
  }
  if (operation.offered.fields.empty()) return inputs;
  auto call = inputs;
  fill_open_fields(operation.fields, call);
  operation.offered.compute(Words{call}.first(words.size()), std::span{inputs}.subspan(words.size()));
  return inputs;
}

/// The field behind each of `InputWords`.
constexpr Field const& input_field(OperationInfo const& operation, std::size_t word) {
  auto const fields = operation.fields.size();
  return word < fields ? operation.fields[word] : operation.offered.fields[word - fields];
}

constexpr std::size_t input_count(OperationInfo const& operation) {
  return operation.fields.size() + operation.offered.fields.size();
}

constexpr InputSlot input_slot(OperationInfo const& operation, std::size_t word) {
  auto const kind = input_field(operation, word).kind;
  return {static_cast<std::uint8_t>(word), kind == FieldKind::real || kind == FieldKind::single_real};
}

/// Classes, tied to the fields of one operation.
struct ClassRanker {
  ClassInputs inputs = {};
  ClassForest forest = {};
  InputSlots slots = {};
  CandidateCosts base_costs = {};

  /// Computes what `order` needs. False if the workload is out of reach, both with its hints and without them.
  JARNEVON_INLINE constexpr bool place(OperationInfo const& operation, Words words, Features& features) const {
    bool const placed = operation.offered.fields.empty() ? compute_features(inputs, slots, words, features)
                                                         : place(operation, words, Hints::kept, features);
    return placed || (has_hints(operation, words) && place(operation, words, Hints::dropped, features));
  }

  JARNEVON_INLINE constexpr ClassOrder order(Features const& features) const { return {forest, base_costs, features}; }

 private:
  JARNEVON_NOINLINE constexpr bool place(OperationInfo const& operation, Words words, Hints hints,
                                         Features& features) const {
    return compute_features(inputs, slots, input_words(operation, words, hints), features);
  }
};

}  // namespace jarnevon::detail
