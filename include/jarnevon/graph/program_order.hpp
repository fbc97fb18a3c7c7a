#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

namespace jarnevon {

namespace detail {

/// The fastest candidate that fits, when a candidate also pays for its set-up as often as that runs.
inline int best_alone(Graph const& graph, OperationId id, std::vector<double> const& frequency) {
  auto const& candidates = graph[id].candidates;
  int best = 0;
  double lowest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].workspace_bytes > graph.limits().workspace_bytes) continue;
    double cost = frequency[id] * candidates[i].time_us;
    if (auto const setup = candidates[i].setup; setup && graph.on_demand(*setup)) {
      double fastest = std::numeric_limits<double>::infinity();
      for (GraphCandidate const& way : graph[*setup].candidates) {
        if (way.workspace_bytes <= graph.limits().workspace_bytes) fastest = std::min(fastest, way.time_us);
      }
      cost += frequency[*setup] * fastest;
    }
    if (cost < lowest) {
      lowest = cost;
      best = static_cast<int>(i);
    }
  }
  return best;
}

}  // namespace detail

/// The plan that needs no solver: each operation where it was written, on one stream, with the candidate that is best
/// for it alone.
inline Plan program_order(Graph const& graph) {
  std::vector<double> frequency(graph.operations().size());
  for (GraphBlock const& block : graph.blocks()) {
    for (OperationId const id : block.operations) frequency[id] = block.frequency;
  }
  Plan plan;
  std::vector<bool> needed(graph.operations().size());
  for (GraphBlock const& block : graph.blocks()) {
    auto& steps = plan.blocks.emplace_back();
    for (OperationId const id : block.operations) {
      steps.push_back({.operation = id, .candidate = detail::best_alone(graph, id, frequency)});
      if (auto const setup = detail::candidate_of(graph, steps.back()).setup) needed[*setup] = true;
    }
  }
  for (auto& steps : plan.blocks) {
    std::erase_if(steps,
                  [&](PlanStep const& step) { return graph.on_demand(step.operation) && !needed[step.operation]; });
  }
  return plan;
}

}  // namespace jarnevon
