#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include <jarnevon/graph/plan.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>
#include <jarnevon/optimize/detail/schedule/steps.hpp>
#include <jarnevon/optimize/detail/schedule/timeline.hpp>

namespace jarnevon::detail::planning {

struct BlockSchedule {
  std::vector<PlanStep> steps{};
  double length = never;
};

/// List scheduling with each job's fastest mode: whatever can start first goes next, the longest remaining chain
/// winning a tie. If events make that slower than one stream, it uses one stream.
inline BlockSchedule list_schedule(BlockProblem const& problem) {
  BlockSchedule serial{.length = 0};
  for (Job const& job : problem.jobs) {
    serial.steps.push_back({.operation = job.operation, .candidate = job.modes.front().candidate});
    serial.length += job.fastest();
  }

  auto const urgency = [&](Slot const& slot) {
    Job const& job = problem.jobs[slot.job];
    return std::tuple{-slot.start, job.fastest() + job.tail};
  };
  Timeline timeline{problem};
  std::vector<Slot> slots;
  while (slots.size() < problem.jobs.size()) {
    Slot next{.start = never};
    for (int job = 0; job < problem.size(); ++job) {
      for (int stream = 0; timeline.is_ready(job) && stream < timeline.streams_to_try(); ++stream) {
        if (Slot const slot = timeline.earliest(job, 0, stream); urgency(slot) > urgency(next)) next = slot;
      }
    }
    timeline.place(next);
    slots.push_back(next);
  }
  auto const steps = timeline.length() < serial.length ? to_steps(problem, slots) : std::nullopt;
  return steps ? BlockSchedule{*steps, timeline.length()} : serial;
}

}  // namespace jarnevon::detail::planning
