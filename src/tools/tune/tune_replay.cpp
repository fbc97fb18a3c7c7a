#include "tools/tune/tune_replay.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "tools/import/import.hpp"
#include "tools/search/sample.hpp"
#include "tools/shapes/demand.hpp"
#include "tools/tune/runners/replay.hpp"
#include "tools/tune/tune_run.hpp"

namespace jarnevon::tools {

namespace {

std::vector<RowGroup> replayed_groups(Table const& table, TuneRequest const& request) {
  auto groups = groups_of(table);
  std::erase_if(groups, [&](RowGroup const& group) {
    return (!request.operation.empty() && group.operation != request.operation) ||
           (!request.device.empty() && group.device != device_label(request.device)) ||
           std::ranges::none_of(table.rows_of(group), has_time, &Row::status);
  });
  if (groups.empty()) throw InputError{located(request.replay, 0, "it has no times for this operation and device")};
  return groups;
}

/// The group's candidates in the file's order, which says nothing of their times. Too many are sampled.
void add_candidates(CandidateList& list, std::span<Row const> rows) {
  std::size_t most = 0;
  for_each_problem(rows, [&](std::span<Row const> problem) { most = std::max(most, problem.size()); });
  for (auto const& row : rows) {
    if (scramble(hash_text(row.candidate)) % most < most_points) list.add_id(row.candidate);
  }
}

/// The profile's hot shapes, of which the table must have some.
std::vector<TuneJob> replayed_profile(Context const& context, TuneRequest const& request, Timings const& timings,
                                      Tunable const& tunable) {
  auto const whole = open_profile(context, request.profile, std::string{timings.group.operation});
  Profile hot;
  for (auto const& shape : profile_for(context, whole, request.profile, *timings.operation, true).hot(request.hot))
    hot.shapes.insert(shape);
  std::vector<TuneJob> jobs;
  for (auto const& [workload, calls] : demand_for(timings, hot)) {
    if (std::ranges::binary_search(timings.workloads, workload)) {
      jobs.push_back(imported_job(tunable, workload, calls));
    } else {
      jobs.push_back({concat(timings.group.operation, " ", workload),
                      "",
                      {calls, calls},
                      nullptr,
                      Error{concat(request.replay, " has no times for it")}});
    }
  }
  if (jobs.empty())
    throw InputError{located(request.profile, 0, concat("it has no call of ", timings.group.operation))};
  return jobs;
}

/// Without a budget or costs, a clock that stands still makes the same seed give the same file.
Budget replay_budget(TuneRequest const& request) {
  bool const is_real = request.costs.empty() && std::isfinite(request.budget_s);
  return is_real ? Budget{request.budget_s} : Budget::simulated(request.budget_s);
}

}  // namespace

TuneResult tune_replay(Context const& context, TuneRequest const& request, ShapeListener const& listener) {
  auto const budget = replay_budget(request);
  auto const table = open_timings(context, request.replay);
  auto const groups = replayed_groups(table, request);
  auto const others = open_others(context, request);
  TunedFile output{output_path(request)};
  Tally tally{context, listener};
  for (std::size_t at = 0; at < groups.size(); ++at) {
    auto const& group = groups[at];
    Table shapes;  // One row of each tells the fields.
    for_each_problem(table.rows_of(group), [&](std::span<Row const> rows) { shapes.add(rows.front()); });
    if (budget.passed()) {
      tally.result.left += static_cast<int>(shapes.rows().size());
      continue;
    }
    for (auto const& row : table.rows_of(RowGroup{RowKind::buckets, group.operation})) shapes.add(row);
    shapes.normalize();
    ImportedOperation const imported{shapes, group.operation, group.device, group.kind};
    CandidateList list{{.name = group.operation, .fields = imported.info().fields, .imported = true}};
    add_candidates(list, table.rows_of(group));
    Tunable const tunable{&list.finish()};

    std::vector<TuneJob> jobs;
    for (auto const& row : shapes.rows_of(group)) jobs.push_back(imported_job(tunable, std::string{row.workload}));
    if (!request.profile.empty())
      jobs = replayed_profile(context, request, timings_of(table, group, *tunable.operation, Revisions::any), tunable);

    ReplayOptions options{request.noise, request.seed, budget.part(1 / static_cast<double>(groups.size() - at))};
    if (!request.costs.empty())
      std::tie(options.compile_s, options.evaluation_s) = std::pair{request.costs[0], request.costs[1]};
    Replay runner{table, group, *tunable.operation, options};
    if (!request.force)
      runner.resume(output.table.rows_of(group_of(*tunable.operation, group.device)), *tunable.operation);
    Session session{context, request, runner, output, others, tally, options.budget};
    tune_jobs(session, std::move(jobs));
  }
  output.close(context);
  return std::move(tally.result);
}

}  // namespace jarnevon::tools
