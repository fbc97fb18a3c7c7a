#include "tools/evaluate/evaluate.hpp"

#include <string>
#include <vector>

#include "tools/shapes/profiles.hpp"
#include "tools/shapes/subject.hpp"

namespace jarnevon::tools {

std::vector<Study> evaluate(Context const& context, Table const& table, EvaluateRequest const& request) {
  std::vector<Study> studies;
  std::string present;
  for (auto& timings : all_timings(table, context.known_operations())) {
    present += concat("\n  ", describe(timings));
    if (!request.operation.empty() && timings.group.operation != request.operation) continue;
    if (!request.device.empty() && timings.group.device != device_label(request.device)) continue;
    studies.push_back({std::move(timings)});
  }
  if (present.empty()) throw InputError{located(table.path, 0, "the table has no valid time")};
  if (studies.empty()) throw UsageError{"--op and --device match nothing in the table, which has" + present};

  auto const profile = request.profile.empty() ? Profile{}
                                               : open_profile(context, request.profile,
                                                              std::string{studies.front().timings.group.operation});
  bool const is_only = studies.front().timings.group.operation == studies.back().timings.group.operation;
  for (auto& study : studies) {
    study.demand =
        demand_for(study.timings, profile_for(context, profile, request.profile, *study.timings.operation, is_only));
    if (!request.profile.empty() && study.demand.empty()) {
      context.notice(concat(request.profile, " has no call of ", study.timings.group.operation));
    }
    if (study.timings.size() < 2) continue;
    study.evaluation = cross_validate(study.timings, request.folds, [&](std::size_t fold) {
      context.notice(concat("fold ", std::to_string(fold + 1), " of ", describe(study.timings)));
    });
    study.next_shapes = next_shapes(study.timings, *study.evaluation, study.demand, listed_workloads);
  }
  return studies;
}

}  // namespace jarnevon::tools
