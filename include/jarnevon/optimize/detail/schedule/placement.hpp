#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>
#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/motion.hpp>
#include <jarnevon/optimize/detail/schedule/tasks.hpp>

namespace jarnevon::detail::planning {

/// In a block, what moved down comes first and what moved up comes last.
enum class Phase { late, home, early };

/// A task that a block may run, and the binary that says whether it does.
struct Copy {
  int task = 0;
  Phase phase = Phase::home;
  milp::VariableIndex chosen = 0;
};

/// The part of the integer program that says which operations run in which block. Its solutions are the placements
/// that run everything on every path and keep every dependence.
class Placement {
 public:
  Placement(Tasks const& tasks, bool code_motion)
      : tasks_(&tasks),
        motions_{Motion{tasks, Direction::down, code_motion}, Motion{tasks, Direction::up, code_motion}},
        copies_(tasks.graph().blocks().size()) {
    choose_tasks();
    std::vector<std::vector<milp::Term>> runs_once(tasks.size());
    move(Phase::late, runs_once);
    for (int task = 0; task < tasks.size(); ++task) {
      runs_once[task].push_back({add_copy(task, tasks[task].home, Phase::home)});
      runs_once[task].push_back({used_[task], -1});
    }
    move(Phase::early, runs_once);
    for (int task = 0; task < tasks.size(); ++task) {
      program_.require("runs " + name(task), runs_once[task], milp::Relation::equal, 0);
    }
    for (int point = 0; point < point_count(graph()); ++point) keep_dependences(point);
    for (auto const& copies : copies_) allow_one_copy(copies);
  }

  [[nodiscard]] Tasks const& tasks() const { return *tasks_; }
  [[nodiscard]] milp::Program const& program() const { return program_; }

  /// In the order that dependences follow.
  [[nodiscard]] std::vector<Copy> const& copies(BlockId block) const { return copies_[block]; }

  /// The binary that says whether an operation runs at all. It is fixed at one except for set-ups.
  [[nodiscard]] milp::VariableIndex runs(OperationId id) const { return runs_[id]; }

  /// The solution that leaves each operation of a plan where it was written.
  [[nodiscard]] std::vector<double> unmoved(Plan const& plan) const {
    std::vector<bool> runs(runs_.size());
    for (auto const& steps : plan.blocks) {
      for (PlanStep const& step : steps) runs[step.operation] = true;
    }
    std::vector<double> values(program_.variables.size());
    for (auto const& copies : copies_) {
      for (Copy const& copy : copies) {
        Task const& task = (*tasks_)[copy.task];
        if (copy.phase != Phase::home || task.hoisted || !runs[task.operation]) continue;
        values[copy.chosen] = values[used_[copy.task]] = values[runs_[task.operation]] = 1;
      }
    }
    return values;
  }

 private:
  [[nodiscard]] Graph const& graph() const { return tasks_->graph(); }
  [[nodiscard]] std::string const& name(int task) const { return graph()[(*tasks_)[task].operation].name; }
  [[nodiscard]] Motion const& motion(Phase phase) const { return motions_[phase == Phase::early ? 1 : 0]; }

  /// The binary that says whether the task is early, or late, at the point.
  milp::VariableIndex moved(Phase phase, int task, int point) {
    auto const [entry, added] =
        moved_.try_emplace({static_cast<int>(phase), task, motion(phase).junction(task, point)});
    if (added) entry->second = program_.add_binary((phase == Phase::early ? "early " : "late ") + name(task));
    return entry->second;
  }

  milp::VariableIndex add_copy(int task, BlockId block, Phase phase) {
    copies_[block].push_back({task, phase, program_.add_binary(name(task) + " in " + graph()[block].name)});
    return copies_[block].back().chosen;
  }

  void exclude(milp::VariableIndex a, milp::VariableIndex b) {
    if (stated_.insert({a, b, -1}).second) program_.require("not both", {{a}, {b}}, milp::Relation::at_most, 1);
  }

  void choose_tasks() {
    std::vector<std::vector<milp::Term>> homes;
    for (OperationId id{}; id < std::ssize(graph().operations()); id = OperationId{id + 1}) {
      runs_.push_back(program_.add_binary("runs " + graph()[id].name));
      program_.variables.back().lower = graph().on_demand(id) ? 0 : 1;
      homes.push_back({{runs_.back(), -1}});
    }
    for (int task = 0; task < tasks_->size(); ++task) {
      OperationId const id = (*tasks_)[task].operation;
      used_.push_back((*tasks_)[task].optional ? program_.add_binary("home of " + name(task)) : runs_[id]);
      if ((*tasks_)[task].optional) homes[id].push_back({used_.back()});
    }
    for (std::size_t id = 0; id < homes.size(); ++id) {
      if (homes[id].size() > 1) program_.require("one home", homes[id], milp::Relation::equal, 0);
      require_some_setup(graph().operations()[id]);
    }
    for (int task = 0; task < tasks_->size(); ++task) {
      for (int input = 0; input < tasks_->size(); ++input) {
        if ((*tasks_)[task].left[(*tasks_)[input].home] && tasks_->feeds(input, task)) {
          exclude(used_[task], used_[input]);
        }
      }
    }
  }

  void require_some_setup(GraphOperation const& operation) {
    std::vector<milp::Term> setups;
    for (GraphCandidate const& candidate : operation.candidates) {
      if (candidate.workspace_bytes > graph().limits().workspace_bytes) continue;
      if (!candidate.setup) return;
      setups.push_back({runs_[*candidate.setup]});
    }
    program_.require("set-up for " + operation.name, setups, milp::Relation::at_least, 1);
  }

  /// A task that enters a block either runs there or moves on.
  void move(Phase phase, std::vector<std::vector<milp::Term>>& runs_once) {
    Motion const& way = motion(phase);
    for (int task = 0; task < tasks_->size(); ++task) {
      for (BlockId const block : graph().block_order()) {
        if (block == (*tasks_)[task].home && way.reaches(task, way.far(block))) {
          runs_once[task].push_back({moved(phase, task, way.far(block))});
        }
        if (!way.reaches(task, way.near(block))) continue;
        milp::VariableIndex const enters = moved(phase, task, way.near(block));
        if (!way.crosses(task, block)) {
          copies_[block].push_back({task, phase, enters});
        } else if (way.junction(task, way.far(block)) != way.junction(task, way.near(block))) {
          program_.require("moves " + name(task),
                           {{enters, -1}, {add_copy(task, block, phase)}, {moved(phase, task, way.far(block))}},
                           milp::Relation::equal, 0);
        }
      }
    }
  }

  /// What has run at a point includes everything that it depends on.
  void keep_dependences(int point) {
    for (int task = 0; task < tasks_->size(); ++task) {
      auto const exclude_late = [&](int other) {
        if (!motion(Phase::early).reaches(task, point) || !motion(Phase::late).reaches(other, point)) return;
        milp::VariableIndex const early = moved(Phase::early, task, point);
        exclude(early, moved(Phase::late, other, point));
      };
      exclude_late(task);
      for (int const other : tasks_->conflicting(task)) {
        push(Phase::late, task, other, point);
        push(Phase::early, task, other, point);
        exclude_late(other);
      }
    }
  }

  void push(Phase phase, int task, int other, int point) {
    Motion const& way = motion(phase);
    if (!way.reaches(task, point) || !way.pushes(task, other, point)) return;
    if (way.blocked_by(task, other, point)) {
      exclude(moved(phase, task, point), used_[other]);
      return;
    }
    // The edge is redundant if a task between the two passes the push on.
    for (int between = std::min(task, other) + 1; between < std::max(task, other); ++between) {
      if (!(*tasks_)[between].optional && way.pushes(task, between, point) && way.pushes(between, other, point)) return;
    }
    milp::VariableIndex const pusher = moved(phase, task, point);
    milp::VariableIndex const pushed = moved(phase, other, point);
    if (!stated_.insert({pusher, pushed, used_[other]}).second) return;
    program_.require(name(task) + " pushes " + name(other), {{pusher}, {pushed, -1}, {used_[other]}},
                     milp::Relation::at_most, 1);
  }

  void allow_one_copy(std::vector<Copy> const& copies) {
    std::map<OperationId, std::vector<milp::Term>> by_operation;
    for (Copy const& copy : copies) by_operation[(*tasks_)[copy.task].operation].push_back({copy.chosen});
    for (auto const& [id, terms] : by_operation) {
      if (terms.size() > 1) program_.require("one " + graph()[id].name, terms, milp::Relation::at_most, 1);
    }
  }

  Tasks const* tasks_;
  std::array<Motion, 2> motions_;
  milp::Program program_;
  std::vector<std::vector<Copy>> copies_;
  std::vector<milp::VariableIndex> runs_;
  std::vector<milp::VariableIndex> used_;
  std::map<std::array<int, 3>, milp::VariableIndex> moved_;
  /// Points that agree give the same row again.
  std::set<std::array<milp::VariableIndex, 3>> stated_;
};

}  // namespace jarnevon::detail::planning
