#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <jarnevon/graph/detail/symbolic_values.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

namespace jarnevon::detail {

/// Runs the program and the plan side by side on symbolic values, merging where paths meet until nothing changes. That
/// covers every path and any number of iterations, and needs no rule about how operations may move.
class PathVerifier {
 public:
  PathVerifier(Graph const& graph, Plan const& plan)
      : graph_(&graph),
        plan_(&plan),
        runs_(graph.operations().size()),
        at_start_(graph.blocks().size()),
        at_end_(graph.blocks().size()),
        computed_(graph.blocks().size()) {
    for (GraphBlock const& block : graph.blocks()) {
      for (OperationId const id : block.operations) runs_[id] = !graph.on_demand(id);
    }
    for (auto const& steps : plan.blocks) {
      for (PlanStep const& step : steps) {
        runs_[step.operation] = true;
        if (auto const setup = candidate_of(graph, step).setup) runs_[*setup] = true;
      }
    }
    State& start = at_start_[0];
    for (std::size_t i = 0; i < slots(); ++i) start.push_back(values_.unknown());
    for (std::size_t i = 0; i < slots(); ++i) start.push_back(Value{start[i]});
  }

  /// Looks after every sweep, so that it names the first operation to go wrong and not one that inherits the fault.
  [[nodiscard]] std::optional<std::string> fault() {
    if (auto fault = moved_side_effect()) return fault;
    for (bool changed = true; changed;) {
      changed = false;
      for (BlockId const block : graph_->block_order()) changed = execute(block) || changed;
      for (BlockId const block : graph_->block_order()) {
        for (OperationId const id : (*graph_)[block].operations) {
          if (auto fault = runs_[id] ? missing(block, id) : std::nullopt) return fault;
        }
        if (auto fault = wrong_buffer(block)) return fault;
      }
    }
    return std::nullopt;
  }

 private:
  using Value = SymbolicValues::Value;
  /// Each buffer's contents and each operation's latest result: first in the program, then in the plan.
  using State = std::vector<Value>;
  enum class Side { program, plan };

  [[nodiscard]] std::size_t slots() const { return graph_->buffers().size() + graph_->operations().size(); }
  [[nodiscard]] std::size_t slot(Side side, BufferId id) const { return (side == Side::plan ? slots() : 0) + id; }
  [[nodiscard]] std::size_t slot(Side side, OperationId id) const {
    return (side == Side::plan ? slots() : 0) + graph_->buffers().size() + id;
  }

  Value run(State& state, Side side, OperationId id) {
    std::vector<Value> inputs;
    for (BufferId const buffer : (*graph_)[id].reads) inputs.push_back(state[slot(side, buffer)]);
    Value const result = values_.apply(id, inputs);
    for (BufferId const buffer : (*graph_)[id].writes) {
      state[slot(side, buffer)] = values_.apply(max_graph_operations + buffer, {result});
    }
    return state[slot(side, id)] = result;
  }

  /// Returns whether a successor's starting state changed.
  bool execute(BlockId block) {
    State& state = at_end_[block] = at_start_[block];
    for (OperationId const id : (*graph_)[block].operations) {
      if (runs_[id]) run(state, Side::program, id);
    }
    computed_[block].assign(state.end() - std::ssize(graph_->operations()), state.end());
    for (PlanStep const& step : plan_->blocks[block]) {
      computed_[block].push_back(run(state, Side::plan, step.operation));
    }
    bool changed = false;
    for (BlockId const next : (*graph_)[block].next) {
      bool const first_visit = at_start_[next].empty();
      if (first_visit) at_start_[next] = state;
      changed = first_visit || values_.generalise(at_start_[next], state) || changed;
    }
    return changed;
  }

  [[nodiscard]] std::optional<std::string> moved_side_effect() const {
    for (BlockId const block : graph_->block_order()) {
      auto const& own = (*graph_)[block].operations;
      for (PlanStep const& step : plan_->blocks[block]) {
        if (!(*graph_)[step.operation].side_effects || std::count(own.begin(), own.end(), step.operation) > 0) continue;
        return '\'' + (*graph_)[step.operation].name + "' has side effects, so it may not run in '" +
               (*graph_)[block].name + '\'';
      }
    }
    return std::nullopt;
  }

  /// The plan must have the program's result already, or compute it before the graph ends or the operation is due
  /// again.
  [[nodiscard]] std::optional<std::string> missing(BlockId home, OperationId id) const {
    auto const settles = [&](BlockId block) {
      Value const due = at_end_[block][slot(Side::program, id)];
      return std::count(computed_[block].begin(), computed_[block].end(), due) > 0;
    };
    std::vector<std::string> path_to(graph_->blocks().size());
    path_to[home] = '\'' + (*graph_)[home].name + '\'';
    for (std::vector<BlockId> open{home}; !open.empty();) {
      BlockId const block = open.back();
      open.pop_back();
      if (settles(block)) continue;
      auto const& next = (*graph_)[block].next;
      if (next.empty() || std::count(next.begin(), next.end(), home) > 0) {
        return "on a path through " + path_to[block] + ", '" + (*graph_)[id].name +
               "' does not run, or not on the values that it reads in program order";
      }
      for (BlockId const to : next) {
        if (!path_to[to].empty()) continue;
        path_to[to] = path_to[block] + " -> '" + (*graph_)[to].name + '\'';
        open.push_back(to);
      }
    }
    return std::nullopt;
  }

  /// The host sees a branch's condition, and all but the temporaries at the end.
  [[nodiscard]] std::optional<std::string> wrong_buffer(BlockId id) const {
    GraphBlock const& block = (*graph_)[id];
    for (BufferId buffer{}; buffer < std::ssize(graph_->buffers()); buffer = BufferId{buffer + 1}) {
      bool const seen = std::count(block.condition.begin(), block.condition.end(), buffer) > 0 ||
                        (block.next.empty() && !(*graph_)[buffer].temporary);
      if (seen && at_end_[id][slot(Side::program, buffer)] != at_end_[id][slot(Side::plan, buffer)]) {
        return "after block '" + block.name + "', '" + (*graph_)[buffer].name +
               "' does not hold what it does in program order";
      }
    }
    return std::nullopt;
  }

  Graph const* graph_;
  Plan const* plan_;
  /// False for a set-up that the plan neither runs nor needs.
  std::vector<bool> runs_;
  SymbolicValues values_;
  std::vector<State> at_start_;
  std::vector<State> at_end_;
  /// The results that the plan brings into each block, and those that it computes there.
  std::vector<std::vector<Value>> computed_;
};

}  // namespace jarnevon::detail
