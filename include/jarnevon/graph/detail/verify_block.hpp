#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

namespace jarnevon::detail {

/// Checks that a block's steps mean the same however its streams interleave, and fit the limits. It uses no predicted
/// time: two steps are apart only if streams and events order them.
class BlockVerifier {
 public:
  BlockVerifier(Graph const& graph, std::vector<PlanStep> const& steps) : graph_(&graph), steps_(&steps) {}

  [[nodiscard]] std::optional<std::string> fault() {
    if (steps_->size() > max_graph_operations) return "it has more steps than a graph has operations";
    for (std::size_t i = 0; i < steps_->size(); ++i) {
      if (auto fault = malformed(i)) return fault;
      std::vector<std::size_t> alongside;
      for (std::size_t j = 0; j < i; ++j) {
        if (order(j, i)) continue;
        if (auto fault = clash(j, i)) return fault;
        alongside.push_back(j);
      }
      if (overfills(alongside, 1 - candidate(i).share)) return name(i) + " and what may run with it exceed the device";
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] PlanStep const& step(std::size_t i) const { return (*steps_)[i]; }
  [[nodiscard]] GraphOperation const& operation(std::size_t i) const { return (*graph_)[step(i).operation]; }
  [[nodiscard]] GraphCandidate const& candidate(std::size_t i) const { return candidate_of(*graph_, step(i)); }
  [[nodiscard]] std::string name(std::size_t i) const { return '\'' + operation(i).name + '\''; }
  [[nodiscard]] bool order(std::size_t earlier, std::size_t later) const { return finished_before_[later][earlier]; }

  /// Also notes which steps have finished when this one starts.
  std::optional<std::string> malformed(std::size_t i) {
    PlanStep const& own = step(i);
    auto const outside = [](int index, std::size_t size) {
      return index < 0 || static_cast<std::size_t>(index) >= size;
    };
    if (outside(own.operation, graph_->operations().size())) return "a step names no operation";
    if (outside(own.candidate, operation(i).candidates.size())) return name(i) + " names no candidate";
    if (outside(own.stream, graph_->limits().streams)) return name(i) + " is on a stream that the graph does not have";
    if (std::any_of(own.waits.begin(), own.waits.end(), [&](int other) { return outside(other, i); })) {
      return name(i) + " waits for a step that is not submitted before it";
    }
    std::size_t const limit = graph_->limits().workspace_bytes;
    if (own.workspace_offset > limit || candidate(i).workspace_bytes > limit - own.workspace_offset) {
      return name(i) + " goes past the workspace limit of " + std::to_string(limit) + " bytes";
    }
    if (own.workspace_offset % plan_workspace_alignment != 0) return name(i) + " has a misaligned workspace";

    StepSet finished;
    for (std::size_t j = 0; j < i; ++j) {
      bool const waited_for = std::count(own.waits.begin(), own.waits.end(), static_cast<int>(j)) > 0;
      if (waited_for || step(j).stream == own.stream) (finished |= finished_before_[j]).set(j);
    }
    finished_before_.push_back(finished);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> clash(std::size_t a, std::size_t b) const {
    auto const both = [&] { return name(a) + " and " + name(b) + " may run at once, but "; };
    for (auto const& [writer, other] : {std::pair{a, b}, std::pair{b, a}}) {
      for (BufferId const buffer : operation(writer).writes) {
        auto const in = [&](std::vector<BufferId> const& list) {
          return std::count(list.begin(), list.end(), buffer) > 0;
        };
        if (in(operation(other).reads) || in(operation(other).writes)) {
          return both() + "depend on each other through '" + (*graph_)[buffer].name + '\'';
        }
      }
    }
    auto const end = [&](std::size_t i) { return step(i).workspace_offset + candidate(i).workspace_bytes; };
    if (std::max(step(a).workspace_offset, step(b).workspace_offset) < std::min(end(a), end(b))) {
      return both() + "their workspaces overlap";
    }
    return std::nullopt;
  }

  /// Whether some of `steps`, all unordered among themselves, take more of the device than `room`.
  // NOLINTNEXTLINE(misc-no-recursion): one level for each stream.
  [[nodiscard]] bool overfills(std::vector<std::size_t> steps, double room) const {
    constexpr double rounding = 1e-9;
    if (room < -rounding) return true;
    while (!steps.empty()) {
      std::size_t const last = steps.back();
      steps.pop_back();
      std::vector<std::size_t> rest = steps;
      std::erase_if(rest, [&](std::size_t other) { return order(other, last); });
      if (overfills(std::move(rest), room - candidate(last).share)) return true;
    }
    return false;
  }

  using StepSet = std::bitset<max_graph_operations>;

  Graph const* graph_;
  std::vector<PlanStep> const* steps_;
  std::vector<StepSet> finished_before_;
};

}  // namespace jarnevon::detail
