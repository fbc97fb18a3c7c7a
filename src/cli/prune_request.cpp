#include "prune_request.hpp"

#include <fstream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include <jarnevon/core/detail/file.hpp>
#include <jarnevon/optimize/detail/portfolio/demand.hpp>
#include <jarnevon/optimize/detail/portfolio/kernel_names.hpp>
#include <jarnevon/profile/detail/merge.hpp>

#include "evaluate_study.hpp"
#include "inputs.hpp"
#include "profile_input.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

std::uint64_t parse_bytes(std::string_view text) {
  auto const digits = text.substr(0, text.find_first_not_of("0123456789."));
  auto const number = parse_number<double>(digits);
  double scale = 1;
  for (std::string_view const prefix : {"", "K", "M", "G"}) {
    for (char const* const unit : {"", "B", "iB"}) {
      if (number && *number * scale < 0x1p53 && equal_ignoring_case(text.substr(digits.size()), concat(prefix, unit))) {
        return static_cast<std::uint64_t>(*number * scale);
      }
    }
    scale *= 1024;
  }
  throw UsageError{concat("--bytes must be a size such as 500000, 200K or 2M, not ", in_quotes(text))};
}

/// The timings of each selected operation. Its own measurements take the place of imported ones.
std::map<std::string_view, std::vector<Timings>> select_timings(Context const& context, PruneCommand const& command,
                                                                Table const& table) {
  std::set<std::string, std::less<>> devices;
  for (auto const& name : command.devices) devices.insert(device_label(name));
  auto unseen = devices;
  std::map<std::string_view, std::vector<Timings>> selected;
  std::string present;
  for (auto& timings : all_timings(table, context.known_operations())) {
    present += concat("\n  ", describe(timings));
    auto const group = timings.group;
    if (!command.operation.empty() && group.operation != command.operation) continue;
    if (!devices.empty() && !devices.contains(group.device)) continue;
    unseen.erase(std::string{group.device});
    auto& list = selected[group.operation];
    if (list.empty() || list.front().group.kind == group.kind) {
      list.push_back(std::move(timings));
    } else {
      context.notice(concat("the imported rows of ", group.operation, " on ", group.device, " are not considered"));
    }
  }
  if (present.empty()) throw InputError{located(command.table, 0, "the table has no valid time")};
  if (selected.empty() || !unseen.empty()) {
    throw UsageError{"--op or --device matches nothing in the table, which has" + present};
  }
  return selected;
}

/// The profile's shapes of one operation, without the columns that are none of its fields. Names that `import` took
/// from two files need not agree, so an imported operation also takes a profile's only one.
Profile profile_for(Context const& context, std::string const& path, OperationInfo const& operation, bool is_only) {
  auto const whole = open_profile(context, path, std::string{operation.name});
  bool const takes_any = is_only && operation.imported && !whole.shapes.empty() &&
                         whole.shapes.begin()->first.operation == whole.shapes.rbegin()->first.operation;
  Profile profile;
  std::set<std::string_view> ignored;
  for (auto const& [shape, usage] : whole.shapes) {
    if (shape.operation != operation.name && !takes_any) continue;
    std::string workload;
    for (auto const& [name, value] : or_throw(split_assignments(shape.workload))) {
      auto const is_named = [given = name](Field const& field) { return equal_ignoring_case(field.name, given); };
      if (std::ranges::any_of(operation.fields, is_named)) {
        workload += concat(name, "=", value, ";");
      } else if (ignored.insert(name).second) {
        context.notice(located(path, 0, concat(in_quotes(name), " is no field of ", operation.name, " (ignored)")));
      }
    }
    if (!add_usage(profile, {std::string{operation.name}, workload}, {usage.calls, usage.calls})) {
      throw InputError{located(path, 0, "the calls of one shape pass 2^64 - 1")};
    }
  }
  return profile;
}

/// A shape that has no time, with its fault if it is malformed.
std::string such_as(Timings const& timings, std::string const& workload) {
  auto const words = parse_workload(timings.operation->fields, workload);
  return concat("such as ", in_quotes(workload), words ? "" : ": " + words.error());
}

/// Returns how many of the profile's calls have times, on all devices together.
double apply_profile(Context const& context, PruneCommand const& command, Profile const& profile,
                     std::vector<portfolio::Target>& targets) {
  double all_measured = 0;
  for (auto& target : targets) {
    auto const demand = demand_for(target.timings, profile);
    target = portfolio::demanded_target(std::move(target.timings), demand, parse_percent(command.hot, "--hot"));
    double const measured = std::accumulate(target.calls.begin(), target.calls.end(), 0.0);
    all_measured += measured;
    auto const& timings = target.timings;
    auto const hottest_missing = std::ranges::find_if(
        demand, [&](Demand const& shape) { return !std::ranges::binary_search(timings.workloads, shape.workload); });
    if (hottest_missing == demand.end()) continue;
    context.notice(
        located(command.profile, 0,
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

std::vector<portfolio::Kernel> read_kernels(PruneCommand const& command, portfolio::Request const& request) {
  std::vector<portfolio::KernelRule> rules;
  for (std::string_view rule : command.kernel_rules) {
    rules.push_back({std::string{take_until(rule, '=')}, std::string{rule}});
  }
  // A candidate that never ran, such as another vendor's, need not have been compiled.
  std::set<std::string> ids{request.required.begin(), request.required.end()};
  for (auto const& target : request.targets) {
    auto const& operation = *target.timings.operation;
    for (int index = 0; index < operation.size(); ++index) {
      bool needed = operation[index].general;
      for (std::size_t workload = 0; !needed && workload < target.timings.size(); ++workload) {
        needed = Timings::is_time(target.timings.times(workload)[index]);
      }
      if (needed) ids.emplace(operation[index].id);
    }
  }
  return portfolio::assign_kernels(read_functions(command.objects), std::vector(ids.begin(), ids.end()), rules);
}

void note_missing_general(Context const& context, portfolio::Request const& request) {
  auto const& timings = request.targets.front().timings;
  if (timings.group.kind == RowKind::imported || !request.required.empty() ||
      std::ranges::any_of(timings.operation->candidates, &CandidateInfo::general)) {
    return;
  }
  context.notice(concat(timings.inferred ? "this program does not know " : "no `general` candidate is declared for ",
                        timings.group.operation,
                        ", so an unmeasured shape may be left without a candidate; --require keeps one that runs all"));
}

}  // namespace

portfolio::Request parse_request(PruneCommand const& command) {
  auto const demand = [](bool holds, char const* rule) {
    if (!holds) throw UsageError{rule};
  };
  demand(command.keep || command.efficiency || !command.bytes.empty(),
         "give a budget: --keep, --bytes or --efficiency");
  demand(command.keep.value_or(1) >= 1, "--keep must be at least 1");
  demand(command.efficiency.value_or(1) > 0 && command.efficiency.value_or(1) <= 1,
         "--efficiency must be above 0 and at most 1");
  demand(command.floor >= 0 && command.floor <= 1, "--floor must be from 0 to 1");
  demand(command.time_limit_s >= 0, "--time-limit must not be negative");
  demand(command.gap_percent >= 0 && command.gap_percent <= 100, "--gap must be from 0 to 100");
  demand(command.objective.empty() || command.objective == "geomean" || command.objective == "time",
         "--objective must be geomean or time");
  demand(!command.objects.empty() || (command.bytes.empty() && command.kernel_rules.empty()),
         "--bytes and --kernel need --objects, the compiled candidates");
  for (auto const& rule : command.kernel_rules) {
    demand(rule.find('=') != std::string::npos, "--kernel takes STRATEGY=NAME");
  }
  parse_percent(command.hot, "--hot");

  portfolio::Request request{.efficiency = command.efficiency, .floor = command.floor, .required = command.required};
  if (command.objective.empty() ? !command.profile.empty() : command.objective == "time") {
    request.objective = portfolio::Objective::time;
  }
  if (command.keep) request.budget.keep = static_cast<std::size_t>(*command.keep);
  if (!command.bytes.empty()) request.budget.bytes = parse_bytes(command.bytes);
  return request;
}

std::vector<portfolio::Request> make_requests(Context const& context, PruneCommand const& command,
                                              portfolio::Request const& options, Table const& table) {
  auto selected = select_timings(context, command, table);
  if (selected.size() > 1 && (command.json || !command.lp_file.empty() || !command.required.empty())) {
    throw UsageError{concat("--json, --write-lp and --require need --op, as the table has several operations, such as ",
                            selected.begin()->first)};
  }
  std::vector<portfolio::Request> requests;
  for (auto& [name, devices] : selected) {
    auto request = options;
    for (auto& timings : devices) request.targets.push_back(portfolio::uniform_target(std::move(timings)));
    if (!command.profile.empty()) {
      auto const& first = request.targets.front().timings;
      auto const profile = profile_for(context, command.profile, *first.operation, selected.size() == 1);
      if (profile.shapes.empty() && selected.size() > 1) {
        context.notice(concat(command.profile, " has no call of ", name, ", so its workloads count alike"));
        request.objective = portfolio::Objective::geomean;
      } else if (apply_profile(context, command, profile, request.targets) == 0) {
        throw InputError{located(command.profile, 0, why_unmatched(profile, first))};
      }
    }
    if (!command.objects.empty()) request.kernels = read_kernels(command, request);
    note_missing_general(context, request);
    requests.push_back(std::move(request));
  }
  return requests;
}

}  // namespace jarnevon::cli
