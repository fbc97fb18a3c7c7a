#include <map>

#include "field_order.hpp"
#include "inputs.hpp"
#include "output.hpp"
#include "table.hpp"

// `table show` and `table diff`: both are about winners.
namespace jarnevon::cli {

using namespace detail;

namespace {

using ProblemName = std::tuple<RowKind, std::string_view, std::string_view, std::string_view>;

/// The rows with a time, winner first.
std::vector<Row> standings(std::span<Row const> problem) {
  std::vector<Row> rows;
  std::copy_if(problem.begin(), problem.end(), std::back_inserter(rows),
               [](Row const& row) { return has_time(row.status); });
  std::sort(rows.begin(), rows.end(), serves_before);
  return rows;
}

std::map<ProblemName, std::vector<Row>> all_standings(Table const& table) {
  std::map<ProblemName, std::vector<Row>> problems;
  table.for_each_problem([&](std::span<Row const> problem) {
    if (auto rows = standings(problem); !rows.empty()) problems.emplace(problem.front().problem(), std::move(rows));
  });
  return problems;
}

Json problem_json(Row const& row) {
  return {
      {"kind", spelled(row.kind)}, {"operation", row.operation}, {"device", row.device}, {"workload", row.workload}};
}

std::string heading(Row const& row) {
  return concat(row.operation, " on ", row.device, row.kind == RowKind::imported ? " (imported)" : "");
}

}  // namespace

int TableShowCommand::run(Context const& context) const {
  Table table;
  for (auto const& path : paths) table.add(open_table(context, path));
  unify(table);

  auto problems = Json::array();
  std::map<std::string, std::vector<std::vector<std::string>>> sections;
  table.for_each_problem([&](std::span<Row const> problem) {
    auto const rows = standings(problem);
    auto const failed = std::ranges::count_if(problem, is_failure, &Row::status);
    auto const& first = *std::ranges::min_element(problem, serves_before);
    if (json) {
      auto& entry = problems.emplace_back(problem_json(problem.front()));
      entry.update({{"id", serves(first.status) ? Json(first.candidate) : Json()},
                    {"time_us", rows.empty() ? Json() : Json(rows[0].time_us)},
                    {"timed", rows.size()},
                    {"failed", failed}});
      return;
    }
    auto& lines = sections[heading(problem.front())];
    if (lines.empty()) lines.push_back({"  workload", "winner", "us", "lead", "timed", "failed"});
    lines.push_back({concat("  ", problem.front().workload), serves(first.status) ? std::string{first.candidate} : "-",
                     rows.empty() ? "-" : format_fixed(rows[0].time_us, 2),
                     rows.size() < 2 ? "-" : format_fixed(rows[1].time_us / rows[0].time_us, 2) + "x",
                     std::to_string(rows.size()), std::to_string(failed)});
  });

  auto summary = Json::array();
  for (auto const& cutoff : table.summary()) {
    summary.push_back(
        {{"percent", json_number(cutoff.percent.value())}, {"threshold", cutoff.threshold}, {"shapes", cutoff.shapes}});
    auto& lines = sections["summary of the profile"];
    if (lines.empty()) lines.push_back({"  percent", "threshold", "shapes"});
    lines.push_back(
        {"  " + format_real(cutoff.percent.value()), std::to_string(cutoff.threshold), std::to_string(cutoff.shapes)});
  }
  if (json) {
    print_json(context.out, {{"rows", table.rows().size()}, {"summary", summary}, {"problems", problems}});
    return 0;
  }
  for (auto const& [title, lines] : sections) {
    context.out << title << '\n';
    print_columns(context.out, lines);
  }
  context.out << table.rows().size() << " rows\n";
  return 0;
}

int TableDiffCommand::run(Context const& context) const {
  auto const old_table = open_table(context, before);
  auto const new_table = spelled_like(old_table, open_table(context, after));
  auto const old_problems = all_standings(old_table);
  auto changed = Json::array();
  std::size_t shared = 0;
  std::size_t added = 0;
  for (auto const& [name, rows] : all_standings(new_table)) {
    auto const found = old_problems.find(name);
    ++(found == old_problems.end() ? added : shared);
    if (found == old_problems.end() || found->second.front().candidate == rows.front().candidate) continue;
    auto const& was = found->second.front();
    auto const& now = rows.front();
    // The old winner's time in the new table, if it has one, says what the change of candidate alone is worth.
    auto const again =
        std::find_if(rows.begin(), rows.end(), [&](Row const& row) { return row.candidate == was.candidate; });
    changed.emplace_back(problem_json(now))
        .update({{"before", was.candidate},
                 {"before_us", was.time_us},
                 {"after", now.candidate},
                 {"after_us", now.time_us},
                 {"speedup", was.time_us / now.time_us},
                 {"before_now_us", again != rows.end() ? Json(again->time_us) : Json()}});
    if (json) continue;
    context.out << heading(now) << ": " << now.workload << "\n  - " << was.candidate << "  "
                << format_fixed(was.time_us, 2) << " us"
                << (again != rows.end() ? concat(" (now ", format_fixed(again->time_us, 2), " us)") : "") << "\n  + "
                << now.candidate << "  " << format_fixed(now.time_us, 2) << " us, "
                << format_fixed(was.time_us / now.time_us, 2) << "x the speed\n";
  }
  auto const removed = old_problems.size() - shared;
  if (json) {
    print_json(context.out,
               {{"changed", changed}, {"unchanged", shared - changed.size()}, {"added", added}, {"removed", removed}});
  } else {
    context.out << changed.size() << " winners changed, " << shared - changed.size() << " unchanged, " << added
                << " problems added, " << removed << " removed\n";
  }
  return 0;
}

}  // namespace jarnevon::cli
