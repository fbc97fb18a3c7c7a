#include "tools/tune/conclude.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tools/search/best_set.hpp"

namespace jarnevon::tools {

namespace {

/// `calls` has those of the shapes that were asked for, or none if all count alike.
std::vector<ShapeTimes> weighted_times(Timings const& timings, std::map<std::string, double> const& calls) {
  std::vector<ShapeTimes> shapes;
  for (std::size_t workload = 0; workload < timings.size(); ++workload) {
    auto& shape = shapes.emplace_back(ShapeTimes{1, timings.entries[workload]});
    std::erase_if(shape.entries, [](Timings::Entry const& entry) { return !Timings::is_time(entry.time_us); });
    if (auto const called = calls.find(timings.workloads[workload]); !calls.empty())
      shape.calls = called != calls.end() ? called->second : 0;
  }
  return shapes;
}

void describe_kept(Session& session, Table const& table, OperationInfo const& operation,
                   std::map<std::string, double> calls) {
  if (std::ranges::all_of(calls, [&](auto const& one) { return one.second == calls.begin()->second; })) calls.clear();
  auto const device = session.runner.device_name();
  auto const group = group_of(operation, device);
  auto const timings = timings_of(table, group, operation);
  if (timings.size() == 0) return;
  std::vector<int> general;
  for (int candidate = 0; candidate < operation.size(); ++candidate) {
    if (operation[candidate].general) general.push_back(candidate);
  }
  BestSet const sets{weighted_times(timings, calls)};
  ForecastRequest request{.baseline = session.request.baseline, .others = &session.others, .calls = calls};
  for (int const candidate : sets.choose(*session.request.keep, general))
    request.kept.emplace_back(operation[candidate].id);
  if (operation.imported && request.baseline.empty()) {
    for (int const best : sets.choose(1)) request.baseline = operation[best].id;
  }

  auto const description = concat(operation.name, " on ", device);
  auto& all = session.tally.result.kept;
  std::erase_if(all, [&](KeptKernels const& earlier) { return earlier.description == description; });
  all.push_back({description, request.kept, forecast({session.context.operations}, table, group, request)});
}

}  // namespace

void conclude(Session& session, std::span<TuneJob const> jobs, bool must_fit) {
  if (!must_fit && !session.request.keep) return;
  session.output.finish();
  std::map<Tunable const*, std::map<std::string, double>> calls;
  for (auto const& job : jobs) {
    if (job.problem) calls[job.tunable][job.workload()] = static_cast<double>(job.usage.calls);
  }
  auto const device = session.runner.device_name();
  if (must_fit) {
    FitRequest request{.others = &session.others, .baseline = session.request.baseline};
    for (auto const& entry : calls) request.only.push_back(group_of(*entry.first->operation, device));
    or_throw(update_table(session.output.path, [&](Table& table) {
      auto& all = session.tally.result.fitted;
      for (auto& fitted : fit({session.context.operations}, table, request)) {
        auto const subject = fitted.description.substr(0, fitted.description.rfind(':') + 1);
        std::erase_if(all, [&](Fitted const& earlier) { return earlier.description.starts_with(subject); });
        all.push_back(std::move(fitted));
      }
    }));
  }
  if (!session.request.keep) return;
  auto table = read_table(session.output.path).table;
  table.normalize();
  for (auto const& [tunable, by_workload] : calls) describe_kept(session, table, *tunable->operation, by_workload);
}

}  // namespace jarnevon::tools
