#include "tools/tables/contents.hpp"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/tables/field_order.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/validate.hpp"

namespace jarnevon::tools {

Table open_tables(Context const& context, std::vector<std::string> const& paths) {
  Table table;
  for (auto const& path : paths) table.add(open_table(context, path));
  unify(table);
  return table;
}

bool is_invalid_here(Context const& context, Row const& row) {
  auto const* const tunable =
      row.kind == RowKind::measured || row.kind == RowKind::buckets ? context.find(row.operation) : nullptr;
  return tunable != nullptr && validate(row, *tunable->operation, row.toolchain).validity == Validity::invalid;
}

std::vector<ProblemResults> results_of(Table const& table) {
  std::vector<ProblemResults> all;
  table.for_each_problem([&](std::span<Row const> problem) {
    std::vector<Row> rows{problem.begin(), problem.end()};
    sort_by(rows, serves_before);
    auto& results = all.emplace_back(ProblemResults{rows.front(), {}});
    for (auto const& row : rows) {
      if (has_time(row.status)) results.timed.push_back(row);
      results.failed += is_failure(row.status) ? 1 : 0;
    }
  });
  return all;
}

TableDifference compare_tables(Table const& before, Table const& after) {
  auto const by_problem = [](Table const& table) {
    std::map<std::tuple<RowKind, std::string_view, std::string_view, std::string_view>, std::vector<Row>> problems;
    for (auto& results : results_of(table)) {
      if (!results.timed.empty()) problems.emplace(results.first.problem(), std::move(results.timed));
    }
    return problems;
  };
  TableDifference difference{spelled_like(before, after)};
  auto const old_problems = by_problem(before);
  for (auto const& [problem, rows] : by_problem(difference.rows)) {
    auto const found = old_problems.find(problem);
    if (found == old_problems.end()) {
      ++difference.added;
    } else if (auto const& was = found->second.front(); was.candidate == rows.front().candidate) {
      ++difference.unchanged;
    } else {
      auto& change = difference.changed.emplace_back(ChangedWinner{was, rows.front(), {}});
      for (auto const& row : rows) {
        if (row.candidate == was.candidate) change.before_now_us = row.time_us;
      }
    }
  }
  difference.removed = old_problems.size() - difference.unchanged - difference.changed.size();
  return difference;
}

}  // namespace jarnevon::tools
