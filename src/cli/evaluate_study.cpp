#include "evaluate_study.hpp"

#include <map>

#include <jarnevon/core/detail/file.hpp>

#include "inputs.hpp"
#include "profile_input.hpp"

namespace jarnevon::cli {

using namespace detail;

std::vector<Demand> demand_for(Timings const& timings, Profile const& profile) {
  auto const& operation = *timings.operation;
  std::map<InputWords, std::string_view> measured;
  for (std::size_t i = 0; i < timings.size(); ++i) {
    measured.emplace(input_words(operation, timings.words(i), Hints::kept), timings.workloads[i]);
  }
  auto const spelling = [&](std::string const& workload) {
    auto const words = parse_workload(operation.fields, workload);
    if (!words) return workload;
    for (auto const hints : {Hints::kept, Hints::dropped}) {
      if (auto const found = measured.find(input_words(operation, *words, hints)); found != measured.end()) {
        return std::string{found->second};
      }
    }
    return operation.imported ? workload : format_workload(operation.fields, *words);
  };
  std::map<std::string, std::uint64_t> calls;
  for (auto const& [shape, usage] : profile.shapes) {
    if (shape.operation == timings.group.operation && usage.calls > 0) calls[spelling(shape.workload)] += usage.calls;
  }
  std::vector<Demand> demand;
  for (auto const& [workload, count] : calls) demand.push_back({workload, count});
  std::ranges::stable_sort(demand, std::greater{}, &Demand::calls);
  return demand;
}

std::vector<Study> make_studies(Context const& context, Table const& table, StudyOptions const& options) {
  if (options.folds < 2 || options.folds > 100) throw UsageError{"--folds must be from 2 to 100"};
  std::vector<Study> studies;
  std::string present;
  for (auto& timings : all_timings(table, context.known_operations())) {
    present += concat("\n  ", describe(timings));
    if (!options.operation.empty() && timings.group.operation != options.operation) continue;
    if (!options.device.empty() && timings.group.device != device_label(options.device)) continue;
    studies.push_back({std::move(timings)});
  }
  if (present.empty()) throw InputError{located(options.table, 0, "the table has no valid time")};
  if (studies.empty()) throw UsageError{"--op and --device match nothing in the table, which has" + present};

  auto const profile = options.profile.empty() ? Profile{}
                                               : open_profile(context, options.profile,
                                                              std::string{studies.front().timings.group.operation});
  for (auto& study : studies) {
    study.demand = demand_for(study.timings, profile);
    if (!options.profile.empty() && study.demand.empty()) {
      context.notice(concat(options.profile, " has no call of ", study.timings.group.operation));
    }
    if (study.timings.size() < 2) continue;
    study.evaluation = evaluate(study.timings, options.folds, [&](std::size_t fold) {
      context.notice(concat("fold ", std::to_string(fold + 1), " of ", describe(study.timings)));
    });
  }
  return studies;
}

}  // namespace jarnevon::cli
