#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/write.hpp>

namespace jarnevon::detail {

/// Whether a new measurement takes the place of a table's row for the same candidate and problem. It never displaces a
/// row of a newer revision, nor one that knows more.
inline bool replaces(Row const& fresh, Row const& old) {
  if (fresh.revision != old.revision) return fresh.revision > old.revision;
  if (old.doubtful) return true;
  if (fresh.is_provisional() && evidence_of(old.status) == evidence_of(fresh.status)) return old.is_provisional();
  return evidence_of(fresh.status) >= evidence_of(old.status);
}

/// Saves measurements into a table file as they are made, at a cost that does not depend on the table's size.
///
/// New rows are appended to the file, which is a valid table at every moment. Now and then, and at `finish`, the file
/// is rewritten in order, without the rows that were replaced. Several processes may share one file.
class Journal {
 public:
  explicit Journal(std::string path) : path_(std::move(path)) {}

  /// What the file holds. It fails now, and not after the first measurement, if the file cannot be rewritten.
  Result<Table> open() {
    auto read = read_table(path_);
    if (auto const rewritable = check_rewritable(path_, read); !rewritable) return Error{rewritable.error()};
    if (auto const state = FileUpdate{path_}.state(); !state) return Error{state.error()};
    auto const rows_in_file = read.table.rows().size();
    read.table.normalize();
    is_untidy_ = read.table.rows().size() != rows_in_file || !read.malformed.empty();
    annotated_ = read.table;
    annotated_.remove_if([](Row const& row) { return row.extra.empty(); });
    return std::move(read.table);
  }

  Result<void> add(Table const& measured) {
    Table rows;
    for (auto row : measured.rows()) {
      for (auto const& old : annotated_.rows_of(row))
        row.extra = old.candidate == row.candidate ? old.extra : row.extra;
      rows.add(row);
    }
    pending_.add(rows);
    if (header_.empty() || Clock::now() >= next_rewrite_) return rewrite();
    std::string lines;
    append_rows(lines, rows.rows(), {unknown_columns_.begin(), unknown_columns_.end()});
    auto const appended = FileUpdate{path_}.append(header_, lines);
    if (!appended) return Error{appended.error()};
    return *appended ? Result<void>{} : rewrite();
  }

  /// It is saved with the next rewrite.
  void set_summary(std::vector<Cutoff> cutoffs) { summary_ = std::move(cutoffs); }

  Result<void> finish() { return pending_.rows().empty() && !summary_ && !is_untidy_ ? Result<void>{} : rewrite(); }

 private:
  using Clock = std::chrono::steady_clock;

  Result<void> rewrite() {
    constexpr int time_between_rewrites = 20;  // In units of the last one's duration.
    auto const began = Clock::now();
    auto saved = update_table(path_, [&](Table& table) {
      apply_pending(table);
      if (summary_) table.set_summary({*summary_});
      auto const unknown = unknown_columns_of(table.rows());
      unknown_columns_.assign(unknown.begin(), unknown.end());
      header_ = format_header(unknown);
    });
    if (!saved) return saved;
    pending_ = {};
    summary_.reset();
    is_untidy_ = false;
    next_rewrite_ = Clock::now() + (Clock::now() - began) * time_between_rewrites;
    return {};
  }

  void apply_pending(Table& table) const {
    std::map<decltype(Row{}.identity()), Row> fresh;
    std::set<decltype(Row{}.problem())> raced;
    for (auto const& row : pending_.rows()) {
      auto const [earlier, is_first] = fresh.try_emplace(row.identity(), row);
      if (!is_first && replaces(row, earlier->second)) earlier->second = row;
      if (row.status == RowStatus::ok && !row.is_provisional()) raced.insert(row.problem());
    }
    std::vector<Row> changed;
    table.remove_if([&](Row const& old) {
      if (auto const found = fresh.find(old.identity()); found != fresh.end()) {
        if (replaces(found->second, old)) return true;
        fresh.erase(found);
      }
      // A margin holds only against the times of the race that gave it.
      if (old.margin_us == 0 || !raced.contains(old.problem())) return false;
      changed.emplace_back(old).margin_us = 0;
      return true;
    });
    for (auto const& row : changed) table.add(row);
    for (auto const& entry : fresh) table.add(entry.second);
  }

  std::string path_;
  Table annotated_;  ///< The rows with cells in columns of the user's own, which a new measurement keeps.
  Table pending_;    ///< The rows that were added since the last rewrite, in order.
  std::optional<std::vector<Cutoff>> summary_;
  bool is_untidy_ = false;  ///< A run that was killed has left replaced rows in the file.
  std::string header_;      ///< As the last rewrite left it.
  std::vector<std::string> unknown_columns_;
  Clock::time_point next_rewrite_;
};

}  // namespace jarnevon::detail
