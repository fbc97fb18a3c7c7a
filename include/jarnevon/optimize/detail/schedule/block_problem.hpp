#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

/// One block with its operations decided: what remains is each one's candidate, stream and order.
namespace jarnevon::detail::planning {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// Lengths and costs that differ by less than this fraction are equal.
inline constexpr double precision = 1e-9;

using JobSet = std::bitset<max_graph_operations>;

/// A candidate that fits the workspace limit.
struct Mode {
  int candidate = 0;
  double time = 0;
  double share = 1;
  /// Its workspace with the padding that aligns the next.
  std::size_t footprint = 0;
  /// Only a set-up that may not run.
  std::optional<OperationId> setup{};
};

inline bool fits(GraphLimits const& limits, double share, std::size_t footprint) {
  return share <= 1 + (precision / 2) && footprint <= limits.workspace_bytes;
}

inline Mode mode_of(Graph const& graph, OperationId id, int index) {
  GraphCandidate const& candidate = graph[id].candidates[index];
  std::size_t const units = (candidate.workspace_bytes + plan_workspace_alignment - 1) / plan_workspace_alignment;
  return {index, candidate.time_us, candidate.share,
          std::min(units * plan_workspace_alignment, graph.limits().workspace_bytes),
          candidate.setup && graph.on_demand(*candidate.setup) ? candidate.setup : std::nullopt};
}

/// Fastest first, without those that another beats in every respect.
inline std::vector<Mode> useful_modes(Graph const& graph, OperationId id) {
  std::vector<Mode> all;
  for (int i = 0; i < std::ssize(graph[id].candidates); ++i) {
    if (graph[id].candidates[i].workspace_bytes <= graph.limits().workspace_bytes) all.push_back(mode_of(graph, id, i));
  }
  sort_by_key(all, [](Mode const& mode) { return mode.time; });
  std::vector<Mode> useful;
  for (Mode const& mode : all) {
    auto const beats = [&](Mode const& faster) {
      return faster.share <= mode.share && faster.footprint <= mode.footprint &&
             (!faster.setup || faster.setup == mode.setup);
    };
    if (std::none_of(useful.begin(), useful.end(), beats)) useful.push_back(mode);
  }
  return useful;
}

struct Job {
  OperationId operation{};
  /// Fastest first.
  std::vector<Mode> modes{};
  /// The earlier jobs that it depends on, directly or not.
  JobSet after{};
  /// The least time from its end to the end of the block, which bounds its latest start.
  double tail = 0;

  [[nodiscard]] double fastest() const { return modes.front().time; }
};

struct BlockProblem {
  GraphLimits limits{};
  std::vector<Job> jobs{};

  [[nodiscard]] int size() const { return static_cast<int>(jobs.size()); }

  /// Completes `after` from the direct dependences, and sets each `tail`.
  void close() {
    for (int i = 0; i < size(); ++i) {
      for (int j = 0; j < i; ++j) {
        if (jobs[i].after[j]) jobs[i].after |= jobs[j].after;
      }
    }
    for (int i = size() - 1; i >= 0; --i) {
      for (int j = 0; j < i; ++j) {
        if (jobs[i].after[j]) jobs[j].tail = std::max(jobs[j].tail, jobs[i].fastest() + jobs[i].tail);
      }
    }
  }
};

/// The problem with each job held to the candidate that `steps` give its operation.
inline BlockProblem with_candidates(Graph const& graph, BlockProblem problem, std::vector<PlanStep> const& steps) {
  for (Job& job : problem.jobs) {
    auto const step =
        std::find_if(steps.begin(), steps.end(), [&](PlanStep const& s) { return s.operation == job.operation; });
    job.modes = {mode_of(graph, job.operation, step->candidate)};
  }
  problem.close();
  return problem;
}

/// A job's place in a block. `mode` is a position in its modes.
struct Slot {
  int job = 0;
  int mode = 0;
  int stream = 0;
  double start = 0;
  double finish = 0;
};

}  // namespace jarnevon::detail::planning
