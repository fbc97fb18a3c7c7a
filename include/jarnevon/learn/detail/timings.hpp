#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/table/detail/class_ranker.hpp>
#include <jarnevon/table/detail/imported_operation.hpp>
#include <jarnevon/table/detail/validate.hpp>

namespace jarnevon::detail {

/// The times of one operation on one device: a row for each workload, a column for each of the operation's candidates.
/// Every workload has at least one time. The table that they come from must outlive them.
struct Timings {
  static constexpr double gap = 0;                                           ///< The candidate was not measured.
  static constexpr double failed = std::numeric_limits<double>::infinity();  ///< It was wrong, crashed or timed out.

  OperationInfo const* operation = nullptr;
  RowGroup group = {};
  std::vector<std::string> workloads = {};  ///< Sorted.
  std::vector<Word> keys = {};              ///< The workloads' words, in turn.
  std::vector<double> times_us = {};
  std::shared_ptr<ImportedOperation const> inferred = {};  ///< Owns `operation` if only the table knows it.

  static constexpr bool is_time(double entry) { return entry != gap && entry != failed; }

  std::size_t size() const { return workloads.size(); }
  std::size_t candidates() const { return operation->candidates.size(); }

  Words words(std::size_t workload) const {
    return Words{keys}.subspan(workload * operation->fields.size(), operation->fields.size());
  }

  /// The words of a call that has this workload: a field that its rows leave open takes its default.
  std::vector<Word> call(std::size_t workload) const {
    std::vector<Word> call{words(workload).begin(), words(workload).end()};
    fill_open_fields(operation->fields, call);
    return call;
  }

  std::span<double const> times(std::size_t workload) const {
    return std::span{times_us}.subspan(workload * candidates(), candidates());
  }

  int winner(std::size_t workload) const {
    auto const row = times(workload);
    auto const ordered = [](double entry) { return is_time(entry) ? entry : failed; };
    return static_cast<int>(std::ranges::min_element(row, {}, ordered) - row.begin());
  }
  double best(std::size_t workload) const { return times(workload)[winner(workload)]; }
  double slowest(std::size_t workload) const {
    double slowest = 0;
    for (double const entry : times(workload)) slowest = is_time(entry) ? std::max(slowest, entry) : slowest;
    return slowest;
  }
  std::size_t measured(std::size_t workload) const {
    return candidates() - static_cast<std::size_t>(std::ranges::count(times(workload), gap));
  }
};

/// "gemm on gfx942-cu304-wave64: 20 workloads, 8 candidates".
inline std::string describe(Timings const& timings) {
  auto const count = [](std::size_t number, char const* what) {
    return concat(std::to_string(number), " ", what, number == 1 ? "" : "s");
  };
  return concat(timings.group.operation, " on ", timings.group.device, ": ", count(timings.size(), "workload"), ", ",
                count(timings.candidates(), "candidate"));
}

/// The key of rows with this valid workload. A field that they leave out is implied, or else absent.
inline std::vector<Word> key_of_rows(Fields fields, std::string_view workload) {
  std::vector<Word> words;
  for (auto const& field : fields) {
    words.push_back(!field.in_key()                    ? field.default_value
                    : field.role == FieldRole::implied ? field.implied_value
                                                       : absent_word);
  }
  auto const assignments = split_assignments(workload);
  for (auto const& given : *assignments) words[find_field(fields, given.name)] = read_value(given.value).word;
  return words;
}

/// The rows of `group` in a normalized table, without those that look-up would skip as invalid.
inline Timings timings_of(Table const& table, RowGroup const& group, OperationInfo const& operation) {
  std::map<std::string_view, std::size_t> columns;
  for (auto const& candidate : operation.candidates) columns.emplace(candidate.id, columns.size());

  std::map<std::string, std::pair<std::vector<Word>, std::vector<double>>> problems;
  table.for_each_problem([&](std::span<Row const> rows) {
    auto const workload = rows.front().workload;
    if (!group.holds(rows.front()) || !workload_objection(operation.fields, workload).empty()) return;
    auto key = key_of_rows(operation.fields, workload);
    auto& [words, times] =
        problems[operation.imported ? std::string{workload} : format_workload(operation.fields, key)];
    words = std::move(key);
    times.resize(columns.size());
    for (auto const& row : rows) {
      auto const column = columns.find(row.candidate);
      if (column == columns.end()) continue;
      if (group.kind == RowKind::measured && row.revision != operation.candidates[column->second].revision) continue;
      times[column->second] = has_time(row.status)     ? row.time_us
                              : is_failure(row.status) ? Timings::failed
                                                       : Timings::gap;
    }
  });

  Timings timings{&operation, group};
  for (auto const& [workload, problem] : problems) {
    auto const& [words, times] = problem;
    if (std::ranges::none_of(times, Timings::is_time)) continue;
    timings.workloads.push_back(workload);
    timings.keys.insert(timings.keys.end(), words.begin(), words.end());
    timings.times_us.insert(timings.times_us.end(), times.begin(), times.end());
  }
  return timings;
}

/// Each operation and device for which a normalized table has a valid time. `known` are the program's operations; any
/// other is taken as its rows show it.
inline std::vector<Timings> all_timings(Table const& table, std::span<OperationInfo const* const> known) {
  std::vector<RowGroup> groups;
  for (auto const& row : table.rows()) {
    if (row.is_timing() && (groups.empty() || !groups.back().holds(row))) {
      groups.push_back({row.kind, row.operation, row.device});
    }
  }
  std::vector<Timings> all;
  for (auto const& group : groups) {
    auto const typed = std::ranges::find(known, group.operation, &OperationInfo::name);
    std::shared_ptr<ImportedOperation const> inferred;
    if (group.kind == RowKind::imported || typed == known.end()) {
      inferred = std::make_shared<ImportedOperation const>(table, group.operation, group.device, group.kind);
    }
    auto timings = timings_of(table, group, inferred ? inferred->info() : **typed);
    timings.inferred = std::move(inferred);
    if (timings.size() != 0) all.push_back(std::move(timings));
  }
  return all;
}

}  // namespace jarnevon::detail
