#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/lookup/binding.hpp>

namespace jarnevon::detail {

inline constexpr char const* untried_reason = "it has never run with this call's types, layouts and other names";

/// Stands in for the `supports` that an imported operation lacks. A tile that fits with 8-bit data may not fit with
/// 16-bit data, so a candidate is offered only beside the names with which it has run, on any device.
class TriedNames {
 public:
  constexpr TriedNames(OperationInfo const& operation, std::span<PackedTable const> tables) {
    if (!operation.imported) return;
    is_compiled_elsewhere_ = operation.size() > 0 && operation.revision(0) != 0;
    for (std::size_t field = 0; field < operation.fields.size(); ++field) {
      if (operation.fields[field].holds_names()) fields_.push_back(field);
    }
    for (auto const& table : tables) {
      for (auto const& group : table.groups) {
        if (group.imported && group.operation == operation.name) learn(operation, group);
      }
    }
    drop_repeats();
  }

  /// False for a compiled operation, and without tables.
  constexpr bool restricts() const { return !runs_.empty(); }

  /// Whether the candidate has run with the call's names together or, if nothing has, with each of them.
  ///
  /// Classes know of runs that the tables may lack, because they can be learnt from another table. So they may offer a
  /// candidate or a name that has no row.
  constexpr bool allows(int candidate, Query const& query, Source source) const {
    if (is_compiled_elsewhere_ && query.filter != nullptr) return true;
    if (source == Source::classes && !has_run(with_anything, candidate)) return true;
    if (auto const names = all_names(query.words); is_known(names)) return has_run(names, candidate);
    return std::ranges::all_of(fields_, [&](std::size_t field) {
      auto const name = one_name(field, query.words);
      return is_known(name) ? has_run(name, candidate) : source == Source::classes;
    });
  }

 private:
  struct Run {
    std::uint64_t names;  ///< Their hash.
    int candidate;

    friend constexpr auto operator<=>(Run const&, Run const&) = default;
    friend constexpr bool operator==(Run const&, Run const&) = default;  // nvcc does not define the implied one.
  };
  static constexpr std::uint64_t with_anything = 0;

  static constexpr std::uint64_t one_name(std::size_t field, Words words) {
    return scramble(hash_combine(field, static_cast<std::uint64_t>(words[field])));
  }
  constexpr std::uint64_t all_names(Words words) const {
    std::uint64_t sum = 0;
    for (auto const field : fields_) sum += one_name(field, words);
    return sum;
  }

  constexpr bool has_run(std::uint64_t names, int candidate) const {
    return std::binary_search(runs_.begin(), runs_.end(), Run{names, candidate});
  }
  constexpr bool is_known(std::uint64_t names) const {
    auto const found = std::lower_bound(runs_.begin(), runs_.end(), Run{names, 0});
    return found != runs_.end() && found->names == names;
  }

  JARNEVON_COLD void learn(OperationInfo const& operation, PackedRows const& group) {
    std::vector<int> candidates;
    for (auto const& variant : group.variants) candidates.push_back(bind_variant(operation, variant));
    std::array<Word, max_fields + 1> words{};  // The last is for columns that are no field.
    words.fill(absent_word);
    for (std::size_t problem = 0; problem < group.problems(); ++problem) {
      for (std::size_t column = 0; column < group.columns.size(); ++column) {
        words[find_field(operation.fields, group.columns[column])] = group.key(problem)[column];
      }
      for (auto row = group.starts[problem]; row < group.starts[problem + 1]; ++row) {
        int const candidate = candidates[group.row_variants[row]];
        if (candidate >= 0 && serves(group.status(row))) add_run(words, candidate);
      }
    }
  }

  void add_run(Words words, int candidate) {
    runs_.push_back({with_anything, candidate});
    runs_.push_back({all_names(words), candidate});
    for (auto const field : fields_) runs_.push_back({one_name(field, words), candidate});
    // Nearly all rows of a large table repeat an earlier one's names.
    if (runs_.size() > 2 * distinct_ + 4096) drop_repeats();
  }

  void drop_repeats() {
    sort_by(runs_, std::less<>{});
    runs_.erase(std::unique(runs_.begin(), runs_.end()), runs_.end());
    distinct_ = runs_.size();
  }

  /// Only a compiled operation's rows have revisions. It has a `supports`, which a C caller hands over as the filter.
  bool is_compiled_elsewhere_ = false;
  std::vector<std::size_t> fields_;  ///< Those that hold names.
  std::vector<Run> runs_;
  std::size_t distinct_ = 0;
};

}  // namespace jarnevon::detail
