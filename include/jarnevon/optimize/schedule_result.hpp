#pragma once

#include <cstddef>
#include <functional>

#include <jarnevon/graph/plan.hpp>

namespace jarnevon {

struct ScheduleOptions {
  /// After this, the best plan so far is returned with its gap.
  double time_limit_s = 60;
  /// Whether operations may leave their blocks.
  bool code_motion = true;
  /// Whether to run the second pass, which moves consumers away from their producers at no cost.
  bool spread = true;
  /// Called about once a second.
  std::function<void(double cost_us, double bound_us)> progress{};
};

/// A verified plan. Every cost is a prediction, in microseconds for one run of the graph.
struct Schedule {
  Plan plan{};
  double cost_us = 0;
  /// No plan costs less.
  double bound_us = 0;
  /// The cost is within one part in a million of the bound.
  bool optimal = false;
  /// The baseline: each operation's own best candidate, in its own block, list scheduled.
  Plan greedy_plan{};
  double greedy_cost_us = 0;
  /// The size that the integer program grew to, and how many contents of blocks were scheduled for it.
  std::size_t variables = 0;
  std::size_t constraints = 0;
  std::size_t block_schedules = 0;

  /// Both as fractions: of the cost, and of the baseline's cost.
  [[nodiscard]] double gap() const { return cost_us > 0 ? 1 - (bound_us / cost_us) : 0; }
  [[nodiscard]] double gain() const { return greedy_cost_us > 0 ? 1 - (cost_us / greedy_cost_us) : 0; }
};

}  // namespace jarnevon
