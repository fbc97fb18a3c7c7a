#include "tools/prune/problems.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/io/detail/file.hpp>

#include "tools/evaluate/next_shapes.hpp"
#include "tools/prune/demand.hpp"
#include "tools/prune/kernel_names.hpp"
#include "tools/shapes/subject.hpp"

namespace jarnevon::tools {

namespace {

/// Whether several candidates win, and none has a result on another's workload.
bool has_only_winners(Timings const& timings) {
  auto const other_winner = [&](auto const& row) { return row.front().candidate != timings.winner(0); };
  return std::ranges::all_of(timings.entries, [](auto const& row) { return row.size() == 1; }) &&
         std::ranges::any_of(timings.entries, other_winner);
}

/// The timings of each selected operation. Its own measurements take the place of imported ones.
std::map<std::string_view, std::vector<Timings>> select_timings(Context const& context, PruneRequest const& request,
                                                                Table const& table) {
  auto unseen = request.devices;
  std::map<std::string_view, std::vector<Timings>> selected;
  std::string present;
  for (auto& timings : all_timings(table, context.known_operations())) {
    present += concat("\n  ", describe(timings));
    auto const group = timings.group;
    if (!request.operation.empty() && group.operation != request.operation) continue;
    auto const is_its_device = [&](std::string const& name) { return DeviceKeys{name}.contains(group.device); };
    if (!request.devices.empty() && std::ranges::none_of(request.devices, is_its_device)) continue;
    std::erase_if(unseen, is_its_device);
    if (has_only_winners(timings)) {
      throw InputError{
          located(table.path, 0,
                  concat(describe(timings),
                         ": no workload has results for two candidates, so the rows cannot tell "
                         "what dropping one would cost; time the candidates on each other's workloads first"))};
    }
    auto& list = selected[group.operation];
    if (list.empty() || list.front().group.kind == group.kind) {
      list.push_back(std::move(timings));
    } else {
      context.notice(concat("the imported rows of ", group.operation, " on ", group.device, " are not considered"));
    }
  }
  if (present.empty()) throw InputError{located(table.path, 0, "the table has no valid time")};
  if (selected.empty() || !unseen.empty()) {
    throw UsageError{"--op or --device matches nothing in the table, which has" + present};
  }
  return selected;
}

/// A shape that has no time, with its fault if it is malformed.
std::string such_as(Timings const& timings, std::string const& workload) {
  auto const words = call_of(*timings.operation, workload);
  return concat("such as ", in_quotes(workload), words ? "" : ": " + words.error());
}

/// Returns how many of the profile's calls have times, on all devices together.
double apply_profile(Context const& context, PruneRequest const& request, Profile const& profile,
                     std::vector<portfolio::Target>& targets) {
  double all_measured = 0;
  for (auto& target : targets) {
    auto const demand = demand_for(target.timings, profile);
    target = portfolio::demanded_target(std::move(target.timings), demand, request.hot);
    double const measured = std::accumulate(target.calls.begin(), target.calls.end(), 0.0);
    all_measured += measured;
    auto const& timings = target.timings;
    auto const hottest_missing = std::ranges::find_if(
        demand, [&](Demand const& shape) { return !std::ranges::binary_search(timings.workloads, shape.workload); });
    if (hottest_missing == demand.end()) continue;
    context.notice(
        located(request.profile, 0,
                concat(format_percent(1 - measured / total_calls(demand)), " of the calls have no time on ",
                       timings.group.device, " and do not count, ", such_as(timings, hottest_missing->workload))));
  }
  return all_measured;
}

std::string why_unmatched(Profile const& profile, Timings const& timings) {
  if (profile.shapes.empty()) return concat("it has no call of ", timings.group.operation);
  return "the table has none of its called shapes, " + such_as(timings, profile.shapes.begin()->first.workload);
}

portfolio::FunctionSizes read_functions(std::vector<std::string> const& paths) {
  portfolio::FunctionSizes functions;
  for (auto const& path : paths) {
    std::ifstream const file{path, std::ios::binary};
    if (!file) throw InputError{located(path, 0, std::strerror(errno))};
    std::ostringstream bytes;
    bytes << file.rdbuf();
    auto found = portfolio::functions_of(bytes.view());
    if (found.empty()) throw InputError{located(path, 0, "it is no 64-bit ELF file or archive with function symbols")};
    functions.merge(found);
  }
  return functions;
}

std::vector<portfolio::Kernel> read_kernels(PruneRequest const& request, portfolio::Request const& problem) {
  std::vector<portfolio::KernelRule> rules;
  for (std::string_view rule : request.kernel_rules) {
    rules.push_back({std::string{take_until(rule, '=')}, std::string{rule}});
  }
  // A candidate that never ran, such as another vendor's, need not have been compiled.
  std::set<std::string> ids{problem.required.begin(), problem.required.end()};
  for (auto const& target : problem.targets) {
    auto const& operation = *target.timings.operation;
    for (int index = 0; index < operation.size(); ++index) {
      bool needed = operation[index].general;
      for (std::size_t workload = 0; !needed && workload < target.timings.size(); ++workload) {
        needed = Timings::is_time(target.timings.time(workload, index));
      }
      if (needed) ids.emplace(operation[index].id);
    }
  }
  return portfolio::assign_kernels(read_functions(request.objects), std::vector(ids.begin(), ids.end()), rules);
}

void note_missing_general(Context const& context, portfolio::Request const& problem) {
  auto const& timings = problem.targets.front().timings;
  // The `Kernel` of a declared operation keeps its ladder's choices where they are needed.
  auto const* const tunable = context.find(timings.group.operation);
  if (tunable != nullptr && tunable->is_declared) return;
  if (timings.group.kind == RowKind::imported || !problem.required.empty() ||
      std::ranges::any_of(timings.operation->candidates(), &CandidateInfo::general)) {
    return;
  }
  context.notice(concat(timings.inferred ? "this program does not know " : "no `general` candidate is declared for ",
                        timings.group.operation,
                        ", so an unmeasured shape may be left without a candidate; --require keeps one that runs all"));
}

}  // namespace

std::vector<portfolio::Request> pruning_problems(Context const& context, Table const& table,
                                                 PruneRequest const& request) {
  portfolio::Request const options{
      .objective = request.objective.value_or(request.profile.empty() ? portfolio::Objective::geomean
                                                                      : portfolio::Objective::time),
      .budget = {request.keep, request.bytes},
      .efficiency = request.efficiency,
      .floor = request.floor,
      .required = request.required};
  auto selected = select_timings(context, request, table);
  if (selected.size() > 1 && (request.one_operation || !request.required.empty())) {
    throw UsageError{concat("--json, --write-lp and --require need --op, as the table has several operations, such as ",
                            selected.begin()->first)};
  }
  std::vector<portfolio::Request> problems;
  for (auto& [name, devices] : selected) {
    auto problem = options;
    for (auto& timings : devices) problem.targets.push_back(portfolio::uniform_target(std::move(timings)));
    if (!request.profile.empty()) {
      auto const& first = problem.targets.front().timings;
      auto const profile = profile_for(context, open_profile(context, request.profile, std::string{name}),
                                       request.profile, *first.operation, selected.size() == 1);
      if (profile.shapes.empty() && selected.size() > 1) {
        context.notice(concat(request.profile, " has no call of ", name, ", so its workloads count alike"));
        problem.objective = portfolio::Objective::geomean;
      } else if (apply_profile(context, request, profile, problem.targets) == 0) {
        throw InputError{located(request.profile, 0, why_unmatched(profile, first))};
      }
    }
    if (!request.objects.empty()) problem.kernels = read_kernels(request, problem);
    note_missing_general(context, problem);
    problems.push_back(std::move(problem));
  }
  return problems;
}

}  // namespace jarnevon::tools
