#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/file/table.hpp>

namespace jarnevon::detail {

/// Whether a row may stand for one of other code. It may if its own is known to be the newer.
enum class OtherCode : bool { differs, succeeds };

/// Tells whether a table still knows what the rows of an earlier one did. The table must outlive it.
class Successors {
 public:
  explicit Successors(Table const& later) {
    for (auto const& row : later.rows()) {
      if (row.is_timing() || row.kind == RowKind::suspect) entries_.push_back(entry_of(row));
      if (row.kind == RowKind::classes) with_classes_.insert({row.operation, row.device});
    }
    sort_by(entries_, std::less{});
  }

  bool has_classes_like(Row const& old) const { return with_classes_.contains({old.operation, old.device}); }

  /// Whether the table has this measurement, or one that may take its place.
  bool account_for(Row const& old, OtherCode other_code = OtherCode::succeeds) const {
    auto const counts = [&](Row const& row) {
      return other_code == OtherCode::succeeds || !is_other_code(row.fingerprint, old.fingerprint) ||
             row.counted_revision() > old.counted_revision();
    };
    auto const wanted = entry_of(old);
    auto const [first, last] = std::equal_range(entries_.begin(), entries_.end(), wanted);
    if (std::any_of(first, last, [&](Entry const& entry) {
          return counts(*entry.row) && (replaces(*entry.row, old) || supersedes(*entry.row, old));
        })) {
      return true;
    }
    auto entry = std::lower_bound(entries_.begin(), entries_.end(), Entry{wanted.problem});
    for (; entry != entries_.end() && entry->problem == wanted.problem; ++entry) {
      if (!counts(*entry->row)) continue;
      if (outdates(*entry->row, old) || (old.status == RowStatus::won && has_time(entry->row->status))) return true;
    }
    return false;
  }

 private:
  struct Entry {
    std::uint64_t problem = 0;
    std::uint64_t candidate = 0;
    Row const* row = nullptr;

    bool operator<(Entry const& other) const {
      return std::tie(problem, candidate) < std::tie(other.problem, other.candidate);
    }
  };

  /// The order of the parts does not count, because a merge may change it in an imported workload or id.
  static std::uint64_t hash_parts(std::string_view text) {
    std::uint64_t sum = 0;
    while (!text.empty()) sum += scramble(hash_text(trim(take_until(text, ';'))));
    return sum;
  }

  static Entry entry_of(Row const& row) {
    auto const group = hash_combine(hash_combine(static_cast<std::uint64_t>(row.kind), hash_text(row.operation)),
                                    hash_text(row.device));
    return {hash_combine(group, hash_parts(row.workload)), hash_parts(row.candidate), &row};
  }

  std::vector<Entry> entries_;
  std::set<std::pair<std::string_view, std::string_view>> with_classes_;
};

}  // namespace jarnevon::detail
