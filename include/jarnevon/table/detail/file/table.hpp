#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/file/precedence.hpp>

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

/// Calls `visit` with each stretch of rows that are `alike`.
template <class AnyRow, class Alike, class Visitor>
void for_each_run(std::span<AnyRow> rows, Alike const& alike, Visitor const& visit) {
  for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
    while (last < rows.size() && alike(rows[first], rows[last])) ++last;
    visit(rows.subspan(first, last - first));
  }
}

/// Texts of one table are equal if they share an address, which saves comparing most of them.
inline bool texts_differ(std::string_view left, std::string_view right) {
  return (left.data() != right.data() || left.size() != right.size()) && left != right;
}

inline bool same_problem(Row const& one, Row const& other) {
  return one.kind == other.kind && !texts_differ(one.workload, other.workload) &&
         !texts_differ(one.device, other.device) && !texts_differ(one.operation, other.operation);
}

/// Calls `visit` with each problem's measured or imported rows, among some rows of a normalized table.
template <class Visitor>
void for_each_problem(std::span<Row const> rows, Visitor const& visit) {
  for_each_run(rows, same_problem, [&](std::span<Row const> problem) {
    if (problem.front().is_timing()) visit(problem);
  });
}

/// The rows of a table file, for tools to edit. Copies share their text, and are not for several threads.
class Table {
 public:
  std::string path;  ///< For messages: the file that the rows came from, if any.

  std::vector<Row> const& rows() const { return rows_; }

  /// Copies the row's text.
  void add(Row row) {
    Row const previous = rows_.empty() ? Row{} : rows_.back();
    for (auto const member : {&Row::operation, &Row::device, &Row::workload, &Row::candidate, &Row::toolchain,
                              &Row::data, &Row::fingerprint, &Row::extra}) {
      row.*member = row.*member == previous.*member ? previous.*member : pool_->intern(row.*member);
    }
    is_sorted_ = is_sorted_ && (rows_.empty() || !stands_before(row, previous));
    rows_.push_back(row);
  }

  void reserve(std::size_t rows) { rows_.reserve(rows); }

  void add(Table const& other) {
    for (auto const& row : other.rows_) add(row);
  }

  template <class Predicate>
  void remove_if(Predicate const& unwanted) {
    std::erase_if(rows_, unwanted);
  }

  /// Puts the rows in the file's order, and keeps one for each identity and code.
  void normalize() {
    sort();
    auto const broke_down = [](Row const& row) { return row.kind == RowKind::measured && is_breakdown(row.status); };
    if (std::ranges::any_of(rows_, broke_down)) discount_sick_machines();
    drop_superseded();
  }

  /// The rows of the problem that `like` belongs to. The table must be normalized.
  std::span<Row const> rows_of(Row const& like) const {
    auto const [first, last] = std::equal_range(rows_.begin(), rows_.end(), like, problem_before);
    return {first, last};
  }

  /// The rows of one operation on one device or, if the group names none, on all. The table must be normalized.
  std::span<Row const> rows_of(RowGroup const& group) const {
    auto const before = [&](Row const& left, Row const& right) {
      auto const cut = [&](Row const& row) {
        return Row{.kind = row.kind, .operation = row.operation, .device = group.device.empty() ? "" : row.device};
      };
      return problem_before(cut(left), cut(right));
    };
    auto const [first, last] =
        std::equal_range(rows_.begin(), rows_.end(),
                         Row{.kind = group.kind, .operation = group.operation, .device = group.device}, before);
    return {first, last};
  }

  /// Calls `visit` with the measured or imported rows of each problem. The table must be normalized.
  template <class Visitor>
  void for_each_problem(Visitor const& visit) const {
    detail::for_each_problem(rows_, visit);
  }

  JARNEVON_COLD std::vector<Cutoff> summary() const {
    std::vector<Cutoff> cutoffs;
    for (auto const& row : rows_) {
      auto const cutoff = row.kind == RowKind::summary ? cutoff_of(row) : std::nullopt;
      if (!cutoff) continue;
      auto const later = [&](Cutoff const& other) { return other.percent > cutoff->percent; };
      cutoffs.insert(std::ranges::find_if(cutoffs, later), *cutoff);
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
  static bool problem_before(Row const& left, Row const& right) {
    if (left.kind != right.kind) return left.kind < right.kind;
    for (auto const member : {&Row::operation, &Row::device, &Row::workload}) {
      if (texts_differ(left.*member, right.*member)) return naturally_before(left.*member, right.*member);
    }
    return false;
  }

  static bool stands_before(Row const& left, Row const& right) {
    if (!same_problem(left, right)) return problem_before(left, right);
    return texts_differ(left.candidate, right.candidate) ? naturally_before(left.candidate, right.candidate)
                                                         : supersedes(left, right);
  }

  static bool can_be_doubted(Row const& row) {
    return row.kind == RowKind::measured && is_breakdown(row.status) && !row.doubtful;
  }

  /// A run on a sick machine leaves a breakdown for every candidate. So the candidate that has a result and the fewest
  /// breakdowns tells how many such runs went into the problem's rows, and that many are doubted for each candidate.
  JARNEVON_COLD static void doubt_sick_runs(std::span<Row> problem) {
    auto const has_result = [](Row const& row) {
      return !is_breakdown(row.status) && row.status != RowStatus::left_out;
    };
    auto const same_candidate = [](Row const& one, Row const& other) { return one.candidate == other.candidate; };
    auto sick_runs = std::ssize(problem);
    for_each_run(problem, same_candidate, [&](std::span<Row> rows) {
      if (std::ranges::none_of(rows, has_result)) return;
      sick_runs = std::min(sick_runs, std::ranges::count_if(rows, can_be_doubted));
    });
    for_each_run(problem, same_candidate, [&](std::span<Row> rows) {
      auto left = sick_runs;
      for (auto& row : rows) row.doubtful |= can_be_doubted(row) && left-- > 0;
    });
  }

  /// Doubtful rows stay only while no candidate has succeeded on the problem. The mark goes with them into other
  /// tables, so one sick node cannot spoil a merge.
  JARNEVON_COLD void discount_sick_machines() {
    std::vector<Row> kept;
    kept.reserve(rows_.size());
    for_each_run(std::span{rows_}, same_problem, [&](std::span<Row> rows) {
      doubt_sick_runs(rows);
      bool const has_success = std::ranges::any_of(rows, [](Row const& row) { return serves(row.status); });
      std::copy_if(rows.begin(), rows.end(), std::back_inserter(kept),
                   [&](Row const& row) { return !row.doubtful || !has_success; });
    });
    rows_ = std::move(kept);
    is_sorted_ = false;
    sort();
  }

  void drop_superseded() {
    auto kept_end = rows_.begin();
    auto identity_start = kept_end;
    for (auto const& row : rows_) {
      if (identity_start->candidate != row.candidate || !same_problem(*identity_start, row)) identity_start = kept_end;
      if (std::ranges::all_of(identity_start, kept_end, [&](Row const& kept) { return stays_beside(row, kept); }))
        *kept_end++ = row;
    }
    rows_.erase(kept_end, rows_.end());
  }

  void sort() {
    if (!std::exchange(is_sorted_, true))
      sort_by(rows_, [](Row const& left, Row const& right) { return stands_before(left, right); });
  }

  std::shared_ptr<TextPool> pool_ = std::make_shared<TextPool>();
  std::vector<Row> rows_;
  bool is_sorted_ = true;
};

}  // namespace jarnevon::detail
