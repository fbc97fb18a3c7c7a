#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <stdexcept>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>
#include <jarnevon/graph/program_order.hpp>
#include <jarnevon/graph/verify.hpp>
#include <jarnevon/optimize/detail/schedule/planner.hpp>
#include <jarnevon/optimize/detail/schedule/spread.hpp>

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

/// Finds the plan with the least predicted cost: each operation's candidate, stream, order and block.
inline Schedule schedule(Graph const& graph, ScheduleOptions const& options = {}) {
  namespace planning = detail::planning;
  detail::Deadline deadline{options.time_limit_s};
  planning::Tasks const tasks{graph, options.code_motion};
  planning::Placement const placement{tasks, options.code_motion};

  // The solver's tolerances are absolute, so the objective is brought to one size.
  constexpr double objective_size = 1e5;
  Plan const as_written = program_order(graph);
  double const serial_cost = predict_cost_us(graph, as_written);
  planning::Model model{placement, serial_cost > 0 ? objective_size / serial_cost : 1};

  Schedule result;
  std::vector<double> values = placement.unmoved(as_written);
  auto const problem = [&](std::size_t b) {
    return model.blocks()[b].model.problem(model.blocks()[b].model.contents(values));
  };
  for (std::size_t b = 0; b < graph.blocks().size(); ++b) {
    auto const listed = planning::list_schedule(planning::with_candidates(graph, problem(b), as_written.blocks[b]));
    result.greedy_plan.blocks.push_back(listed.steps);
    model.offer(b, values, listed);
  }
  result.greedy_cost_us = predict_cost_us(graph, result.greedy_plan);

  planning::Planner planner{placement, model, deadline, values};
  if (options.progress) deadline.each_second([&] { options.progress(planner.cost(), planner.bound()); });
  values = planner.solve();
  for (std::size_t b = 0; b < graph.blocks().size(); ++b) {
    auto const& steps = model.schedule(b, values).steps;
    result.plan.blocks.push_back(options.spread ? planning::Spreader{graph, problem(b), steps}.run(deadline) : steps);
    result.block_schedules += model.blocks()[b].studies.size();
  }
  if (auto const fault = find_fault(graph, result.plan)) {
    throw std::logic_error("the planner made a wrong plan: " + *fault);
  }

  result.cost_us = predict_cost_us(graph, result.plan);
  if (planner.bound() > result.cost_us * (1 + planning::optimality_gap)) {
    throw std::logic_error("the planner proved a wrong bound");
  }
  result.bound_us = std::min(planner.bound(), result.cost_us);
  result.optimal = result.gap() <= planning::optimality_gap;
  auto const program = model.program(values);
  result.variables = program.variables.size();
  result.constraints = program.rows.size();
  return result;
}

}  // namespace jarnevon
