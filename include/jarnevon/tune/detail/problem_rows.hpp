#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/table/detail/table.hpp>
#include <jarnevon/table/detail/validate.hpp>
#include <jarnevon/tune/detail/race.hpp>

namespace jarnevon::detail {

/// What the tuner reads from, and writes to, the rows of one problem.
struct ProblemRows {
  OperationInfo const& operation;
  std::string device;
  std::string workload;
  std::string toolchain;

  bool owns(Row const& row) const {
    return row.kind == RowKind::measured && row.workload == workload && row.operation == operation.name &&
           row.device == device;
  }
  Validity validity(Row const& row) const { return validate(row, operation, toolchain).validity; }

  /// In the order in which they serve.
  std::vector<Row> in(Table const& table) const {
    std::vector<Row> rows;
    std::copy_if(table.rows().begin(), table.rows().end(), std::back_inserter(rows),
                 [&](Row const& row) { return owns(row); });
    std::sort(rows.begin(), rows.end(), serves_before);
    return rows;
  }

  /// Whether each candidate has a row, and no row is invalid or, with `refresh`, aged.
  bool are_complete(std::span<Row const> rows, std::span<int const> candidates, bool refresh) const {
    auto const needs_work = [&](Row const& row) { return validity(row) == Validity::invalid; };
    return std::none_of(rows.begin(), rows.end(), needs_work) &&
           std::all_of(candidates.begin(), candidates.end(), [&](int candidate) {
             return std::any_of(rows.begin(), rows.end(), [&](Row const& row) {
               return row.candidate == operation[candidate].id && !(refresh && validity(row) == Validity::aged);
             });
           });
  }

  int winner(std::span<Row const> rows) const {
    for (auto const& row : rows) {
      if (row.status == RowStatus::ok && validity(row) != Validity::invalid) return operation.find(row.candidate);
    }
    return no_candidate;
  }

  /// Replaces the rows of the measured candidates, and drops invalid ones. Cells of unknown columns stay.
  void store(Table& table, std::span<Measurement const> measurements) const {
    auto const old_rows = in(table);
    table.remove_if([&](Row const& row) { return owns(row); });
    for (auto row : old_rows) {
      row.margin_us = 0;
      auto const remeasured = [&](Measurement const& found) { return operation[found.candidate].id == row.candidate; };
      if (validity(row) != Validity::invalid && std::none_of(measurements.begin(), measurements.end(), remeasured)) {
        table.add(row);
      }
    }
    for (auto const& found : measurements) {
      auto const& candidate = operation[found.candidate];
      auto const old =
          std::find_if(old_rows.begin(), old_rows.end(), [&](Row const& row) { return row.candidate == candidate.id; });
      table.add({RowKind::measured,
                 operation.name,
                 device,
                 workload,
                 candidate.id,
                 candidate.revision,
                 toolchain,
                 found.status,
                 rounded(found.time_us),
                 rounded(found.spread_us),
                 rounded(found.margin_us),
                 found.runs,
                 {},
                 old != old_rows.end() ? old->extra : ""});
    }
  }

  /// To a tenth of a nanosecond, and never down to zero.
  static double rounded(double microseconds) {
    return microseconds > 0 ? std::max(std::round(microseconds * 1e4), 1.0) / 1e4 : 0;
  }
};

}  // namespace jarnevon::detail
