#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <jarnevon/table/detail/row.hpp>

namespace jarnevon::detail {

/// Holds each distinct text once, at an address that never changes.
class TextPool {
 public:
  std::string_view intern(std::string_view text) {
    if (text.empty()) return {};
    auto const found = texts_.find(text);
    return found != texts_.end() ? *found : *texts_.emplace(text).first;
  }

 private:
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
  };
  std::unordered_set<std::string, Hash, std::equal_to<>> texts_;
};

/// Compares runs of digits as numbers, so that "hip-6.10" follows "hip-6.4", and "n=200" follows "n=30".
constexpr bool naturally_before(std::string_view left, std::string_view right) {
  auto const [left_end, right_end] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
  auto const digits = [](auto at, auto end) { return std::find_if_not(at, end, is_digit) - at; };
  auto const left_digits = digits(left_end, left.end());
  auto const right_digits = digits(right_end, right.end());
  if (left_digits != right_digits) return left_digits < right_digits;
  return right_end != right.end() && (left_end == left.end() || *left_end < *right_end);
}

/// Of two rows for one candidate and problem, whether `left` is the one to keep: the newer revision, then the newer
/// toolchain, then a failure, then the better-founded time. It is a total order, so merging in any order gives one
/// result.
inline bool supersedes(Row const& left, Row const& right) {
  if (left.revision != right.revision) return left.revision > right.revision;
  if (left.toolchain != right.toolchain) return naturally_before(right.toolchain, left.toolchain);
  auto const rest = [](Row const& row) {
    return std::tuple{row.status, row.runs, -row.time_us, -row.spread_us, row.margin_us, row.data, row.extra};
  };
  return rest(left) > rest(right);
}

/// The rows of a table file, for tools to edit. Copies share their text, and are not for several threads.
class Table {
 public:
  std::vector<Row> const& rows() const { return rows_; }

  /// Copies the row's text.
  void add(Row row) {
    Row const previous = rows_.empty() ? Row{} : rows_.back();
    for (auto const member :
         {&Row::operation, &Row::device, &Row::workload, &Row::candidate, &Row::toolchain, &Row::data, &Row::extra}) {
      row.*member = row.*member == previous.*member ? previous.*member : pool_->intern(row.*member);
    }
    rows_.push_back(row);
  }

  void add(Table const& other) {
    for (auto const& row : other.rows_) add(row);
  }

  template <class Predicate>
  void remove_if(Predicate const& unwanted) {
    std::erase_if(rows_, unwanted);
  }

  /// Puts the rows in the file's order, and keeps one for each identity.
  void normalize() {
    auto const before = [](Row const& left, Row const& right) {
      if (left.kind != right.kind) return left.kind < right.kind;
      for (auto const member : {&Row::operation, &Row::device, &Row::workload, &Row::candidate}) {
        // Equal texts share an address.
        if ((left.*member).data() != (right.*member).data()) return naturally_before(left.*member, right.*member);
      }
      return supersedes(left, right);
    };
    if (!std::is_sorted(rows_.begin(), rows_.end(), before)) std::sort(rows_.begin(), rows_.end(), before);
    auto const same = [](Row const& left, Row const& right) { return left.identity() == right.identity(); };
    rows_.erase(std::unique(rows_.begin(), rows_.end(), same), rows_.end());
  }

  /// Calls `visit` with the measured or imported rows of each problem. The table must be normalized.
  template <class Visitor>
  void for_each_problem(Visitor const& visit) const {
    for (auto first = rows_.begin(); first != rows_.end();) {
      auto const last =
          std::find_if(first, rows_.end(), [&](Row const& row) { return row.problem() != first->problem(); });
      if (first->is_timing()) visit(std::span<Row const>{first, last});
      first = last;
    }
  }

  std::vector<Cutoff> summary() const {
    std::vector<Cutoff> cutoffs;
    for (auto const& row : rows_) {
      auto const cutoff = row.kind == RowKind::summary ? cutoff_of(row) : std::nullopt;
      if (!cutoff) continue;
      auto const later = [&](Cutoff const& other) { return other.percent > cutoff->percent; };
      cutoffs.insert(std::find_if(cutoffs.begin(), cutoffs.end(), later), *cutoff);
    }
    return cutoffs;
  }

  void set_summary(Summary summary) {
    remove_if([](Row const& row) { return row.kind == RowKind::summary; });
    for (auto const& cutoff : summary.cutoffs) {
      add({.kind = RowKind::summary,
           .workload = "percent=" + format_real(cutoff.percent.value()),
           .data = concat("threshold=", std::to_string(cutoff.threshold), ";shapes=", std::to_string(cutoff.shapes))});
    }
  }

 private:
  std::shared_ptr<TextPool> pool_ = std::make_shared<TextPool>();
  std::vector<Row> rows_;
};

}  // namespace jarnevon::detail
