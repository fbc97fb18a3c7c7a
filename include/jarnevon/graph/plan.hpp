#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <jarnevon/graph/graph.hpp>

namespace jarnevon {

/// One launch.
struct PlanStep {
  OperationId operation{};
  /// A position in the operation's candidates.
  int candidate = 0;
  int stream = 0;
  /// Earlier steps of the same block, on other streams, that must finish first. Each costs an event.
  std::vector<int> waits{};
  std::size_t workspace_offset = 0;

  bool operator==(PlanStep const&) const = default;
};

/// For each block of a graph, its steps in the order of submission. A block starts and ends on stream 0: any other
/// stream that it uses waits for the start, and is waited for at the end.
struct Plan {
  std::vector<std::vector<PlanStep>> blocks{};

  bool operator==(Plan const&) const = default;
};

namespace detail {

inline GraphCandidate const& candidate_of(Graph const& graph, PlanStep const& step) {
  return graph[step.operation].candidates[step.candidate];
}

/// When the steps of a block are predicted to start, and the block to end.
struct BlockTimes {
  std::vector<double> start_us{};
  double length_us = 0;
};

inline BlockTimes predict_times(Graph const& graph, std::vector<PlanStep> const& steps) {
  double const event = graph.limits().event_us;
  std::vector<double> free_at(graph.limits().streams, event);
  free_at[0] = 0;
  BlockTimes times;
  for (PlanStep const& step : steps) {
    double start = free_at[step.stream];
    for (int const other : step.waits) {
      start = std::max(start, times.start_us[other] + candidate_of(graph, steps[other]).time_us + event);
    }
    times.start_us.push_back(start);
    free_at[step.stream] = start + candidate_of(graph, step).time_us;
    times.length_us = std::max(times.length_us, free_at[step.stream] + (step.stream == 0 ? 0 : event));
  }
  return times;
}

}  // namespace detail

/// The predicted time of one run: each block's length times its frequency.
inline double predict_cost_us(Graph const& graph, Plan const& plan) {
  double cost = 0;
  for (BlockId const block : graph.block_order()) {
    cost += graph[block].frequency * detail::predict_times(graph, plan.blocks[block]).length_us;
  }
  return cost;
}

/// The size of the one workspace that running the plan needs.
inline std::size_t workspace_bytes(Graph const& graph, Plan const& plan) {
  std::size_t bytes = 0;
  for (auto const& steps : plan.blocks) {
    for (PlanStep const& step : steps) {
      bytes = std::max(bytes, step.workspace_offset + detail::candidate_of(graph, step).workspace_bytes);
    }
  }
  return bytes;
}

}  // namespace jarnevon
