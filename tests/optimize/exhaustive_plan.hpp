#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/verify.hpp>

/// The cheapest plan of a tiny graph, by trying every plan and asking the verifier. It knows nothing of the planner,
/// and two rules of code motion: nothing moves into a loop, and without loops nothing is computed again in the next
/// block. A block runs an operation at most once, and there are at most two streams or no workspace.
namespace exhaustive {

namespace jv = jarnevon;

using Steps = std::vector<jv::PlanStep>;

class Search {
 public:
  explicit Search(jv::Graph const& graph) : graph_(&graph) {
    has_loops_ = !jv::detail::find_loops(graph).empty();
    allowed_.assign(graph.blocks().size(), ~0U);
    for (auto const& loop : jv::detail::find_loops(graph)) {
      unsigned own = 0;
      for (jv::BlockId const block : graph.block_order()) {
        for (jv::OperationId const id : graph[block].operations) own |= (loop.body[block] ? 1U : 0U) << id;
      }
      for (jv::BlockId const block : graph.block_order()) allowed_[block] &= loop.body[block] ? own : ~0U;
    }
    Steps steps;
    try_steps(steps);
    for (auto const& entry : shortest_) options_.push_back(entry.second);
    std::sort(options_.begin(), options_.end(), [](Option const& a, Option const& b) { return a.length < b.length; });
  }

  /// The least cost below `limit`, or `limit` if there is none.
  double least_cost(double limit) {
    best_ = limit;
    plan_.blocks.assign(graph_->blocks().size(), {});
    try_blocks(0, 0, 0);
    return best_;
  }

  jv::Plan const& plan() const { return best_plan_; }

 private:
  struct Option {
    double length = std::numeric_limits<double>::infinity();
    unsigned operations = 0;
    Steps steps{};
  };

  bool conflict(jv::PlanStep const& a, jv::PlanStep const& b) const {
    auto const share = [](auto const& x, auto const& y) {
      return std::find_first_of(x.begin(), x.end(), y.begin(), y.end()) != x.end();
    };
    auto const& first = (*graph_)[a.operation];
    auto const& second = (*graph_)[b.operation];
    return share(first.writes, second.reads) || share(first.reads, second.writes) || share(first.writes, second.writes);
  }

  /// Steps mean the same if they have the same operations and set-ups, and the same order wherever order matters.
  void note(Steps const& steps) {
    std::vector<std::pair<int, int>> meaning;
    unsigned operations = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      operations |= 1U << steps[i].operation;
      meaning.emplace_back(steps[i].operation, jv::detail::candidate_of(*graph_, steps[i]).setup ? -2 : -1);
      for (std::size_t j = 0; j < i; ++j) {
        if (conflict(steps[j], steps[i])) meaning.emplace_back(steps[j].operation, steps[i].operation);
      }
    }
    std::sort(meaning.begin(), meaning.end());
    double const length = jv::detail::predict_times(*graph_, steps).length_us;
    if (Option& known = shortest_[meaning]; length < known.length) known = {length, operations, steps};
  }

  void try_steps(Steps& steps) {
    if (jv::detail::BlockVerifier{*graph_, steps}.fault()) return;
    note(steps);
    for (jv::OperationId id{}; id < std::ssize(graph_->operations()); id = jv::OperationId{id + 1}) {
      if (std::any_of(steps.begin(), steps.end(), [&](auto const& step) { return step.operation == id; })) continue;
      for (int candidate = 0; candidate < std::ssize((*graph_)[id].candidates); ++candidate) {
        for (int stream = 0; stream < graph_->limits().streams; ++stream) {
          std::size_t const bytes = (*graph_)[id].candidates[candidate].workspace_bytes;
          std::size_t const offset = stream == 0 || bytes == 0 ? 0 : graph_->limits().workspace_bytes - bytes;
          steps.push_back({id, candidate, stream, {}, offset});
          try_waits(steps, 0);
          steps.pop_back();
        }
      }
    }
  }

  /// The last step waits for any one step, or none, of each other stream.
  void try_waits(Steps& steps, int stream) {
    if (stream == graph_->limits().streams) return try_steps(steps);
    try_waits(steps, stream + 1);
    for (int other = 0; other + 1 < std::ssize(steps); ++other) {
      if (steps[other].stream != stream || steps.back().stream == stream) continue;
      steps.back().waits.push_back(other);
      try_waits(steps, stream + 1);
      steps.back().waits.pop_back();
    }
  }

  bool repeats(std::size_t block, Option const& option) const {
    for (std::size_t earlier = 0; earlier < block && !has_loops_; ++earlier) {
      if (!jv::detail::has(graph_->blocks()[earlier].next, static_cast<jv::BlockId>(block))) continue;
      for (jv::PlanStep const& step : plan_.blocks[earlier]) {
        if ((option.operations >> step.operation & 1U) != 0) return true;
      }
    }
    return false;
  }

  void try_blocks(std::size_t block, double cost, unsigned operations) {
    if (block == plan_.blocks.size()) {
      for (jv::OperationId id{}; id < std::ssize(graph_->operations()); id = jv::OperationId{id + 1}) {
        if ((operations >> id & 1U) == 0 && !graph_->on_demand(id)) return;
      }
      if (jv::detail::PathVerifier{*graph_, plan_}.fault()) return;
      best_ = cost;
      best_plan_ = plan_;
      return;
    }
    for (Option const& option : options_) {
      double const sum = cost + (graph_->blocks()[block].frequency * option.length);
      if (sum >= best_) return;
      if ((option.operations & ~allowed_[block]) != 0 || repeats(block, option)) continue;
      plan_.blocks[block] = option.steps;
      try_blocks(block + 1, sum, operations | option.operations);
    }
  }

  jv::Graph const* graph_;
  std::map<std::vector<std::pair<int, int>>, Option> shortest_;
  std::vector<Option> options_;
  std::vector<unsigned> allowed_;
  bool has_loops_ = false;
  jv::Plan plan_;
  jv::Plan best_plan_;
  double best_ = 0;
};

}  // namespace exhaustive
