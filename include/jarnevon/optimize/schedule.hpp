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
#include <jarnevon/optimize/schedule_result.hpp>

namespace jarnevon {

/// Finds the plan with the least predicted cost: each operation's candidate, stream, order and block.
inline Schedule schedule(Graph const& graph, ScheduleOptions const& options = {}) {
  namespace planning = detail::planning;
  detail::Deadline const deadline{options.time_limit_s};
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

  planning::Planner planner{placement, model, deadline, values, options.progress};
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
