#include "tools/evaluate/evaluate.hpp"

#include <string>
#include <vector>

#include <jarnevon/io/detail/file.hpp>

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
    auto const& timings = study.timings;
    if (request.leave_device_out) {
      auto others = timings_elsewhere(table, *timings.operation);
      std::erase_if(others, [&](Timings const& other) { return other.group.device == timings.group.device; });
      if (others.empty())
        throw UsageError{concat("--leave-device-out needs rows of ", timings.group.operation, " on two devices")};
      auto const start = borrowed_start(std::move(others));
      study.lenders = start.name;
      study.borrowed_curve = learning_curve(timings, &start, 1);
    }
    if (timings.size() < 2) continue;
    if (request.curve_draws > 0) {
      context.notice("drawing the curve of " + describe(timings));
      auto const start = start_for(timings, find_device(timings.group.device), nullptr);
      study.curve = learning_curve(timings, start ? &*start : nullptr, request.curve_draws);
    }
    study.evaluation = cross_validate(study.timings, request.folds, [&](std::size_t fold) {
      context.notice(concat("fold ", std::to_string(fold + 1), " of ", describe(study.timings)));
    });
    study.next_shapes = next_shapes(study.timings, *study.evaluation, study.demand, listed_workloads);
  }
  return studies;
}

}  // namespace jarnevon::tools
