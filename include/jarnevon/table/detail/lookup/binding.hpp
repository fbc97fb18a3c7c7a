#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/packed.hpp>

// How the names in a table map to today's operation. Rows are never matched by position, so they survive reordering.
namespace jarnevon::detail {

/// What `bind_variant` gives for a candidate that exists with another revision.
inline constexpr int revised_candidate = -2;

/// And for one of the search space that this build has no kernel for. Its rows are valid, but cannot serve.
inline constexpr int uncompiled_candidate = -3;

/// And for one whose code is no longer what was measured.
inline constexpr int edited_candidate = -4;

/// The one rule for whether a row, a class or a suspect is about a candidate as this program has it. Gives its index.
constexpr int bind_variant(OperationInfo const& operation, Variant const& variant) {
  int index = operation.find(variant.id);
  int revision = index != no_candidate ? operation.revision(index) : 0;
  if (index == no_candidate && !operation.search_space.empty() && operation.search_space[0].contains(variant.id)) {
    index = uncompiled_candidate;
    revision = operation.search_space[0].revision;
  }
  if (index == no_candidate) return no_candidate;
  bool const has_revision = !operation.imported || revision != 0;
  if (has_revision && revision != variant.revision) return revised_candidate;
  return is_other_code(operation.fingerprint(), variant.fingerprint) ? edited_candidate : index;
}

constexpr bool is_invalid(int index) { return index < 0 && index != uncompiled_candidate; }

constexpr char const* why_unbound(int index) {
  switch (index) {
    case revised_candidate: return "the candidate has a new revision";
    case uncompiled_candidate: return "it is in the search space, but not in this build";
    case edited_candidate: return "its code has changed since it was measured";
    default: return "the candidate no longer exists";
  }
}

/// The fields that a list of column names stands for.
class ColumnBinding {
 public:
  JARNEVON_COLD constexpr ColumnBinding(Fields fields, std::span<std::string_view const> columns)
      : fields_(fields), count_(columns.size()) {
    std::array<bool, max_fields> named{};
    for (std::size_t column = 0; column < count_; ++column) {
      auto const field = find_field(fields, columns[column]);
      if (field == fields.size() || !fields[field].in_key()) {
        unknown_ = columns[column];
        return;
      }
      named[field] = true;
      reordered_ |= column > 0 && field < field_of_[column - 1];
      field_of_[column] = static_cast<std::uint8_t>(field);
    }
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (named[field]) continue;
      if (fields[field].role == FieldRole::required) lacking_ = fields[field].name;
      if (fields[field].role == FieldRole::implied) implied_[implied_count_++] = static_cast<std::uint8_t>(field);
      if (fields[field].role == FieldRole::wildcard) ++wildcards_;
    }
  }

  /// A column that is no key field, and a field without a rule that no column names. Either makes the rows invalid.
  constexpr std::string_view unknown() const { return unknown_; }
  constexpr std::string_view lacking() const { return lacking_; }
  constexpr bool valid() const { return unknown_.empty() && lacking_.empty(); }

  /// Lower serves first: a full key wins over one with implied values, and that over one with wildcards.
  constexpr std::size_t vagueness() const {
    return (wildcards_ * (max_fields + 1) + implied_count_) * 2 + (reordered_ ? 1 : 0);
  }

  /// False if rows with these columns imply another workload than this one.
  constexpr bool admits(Words workload) const {
    for (std::size_t i = 0; i < implied_count_; ++i) {
      if (workload[implied_[i]] != fields_[implied_[i]].implied_value) return false;
    }
    return true;
  }

  /// Writes a word for each column into `key`, if it `admits` the workload.
  constexpr bool project(Words workload, std::span<Word> key) const {
    if (!admits(workload)) return false;
    for (std::size_t column = 0; column < count_; ++column) key[column] = workload[field_of_[column]];
    return true;
  }

 private:
  Fields fields_;
  std::size_t count_;
  std::array<std::uint8_t, max_fields> field_of_ = {};
  std::array<std::uint8_t, max_fields> implied_ = {};
  std::size_t implied_count_ = 0;
  std::size_t wildcards_ = 0;
  bool reordered_ = false;
  std::string_view unknown_ = {};
  std::string_view lacking_ = {};
};

}  // namespace jarnevon::detail
