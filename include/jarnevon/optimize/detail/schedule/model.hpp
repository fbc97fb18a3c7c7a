#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/block_model.hpp>
#include <jarnevon/optimize/detail/schedule/block_search.hpp>
#include <jarnevon/optimize/detail/schedule/list_schedule.hpp>
#include <jarnevon/optimize/detail/schedule/load_bound.hpp>
#include <jarnevon/optimize/detail/schedule/placement.hpp>

namespace jarnevon::detail::planning {

/// The whole integer program: a placement, a length for each block, and the sum of lengths weighted by frequency. The
/// rows that tie a block's length to its contents are too many to list. They are found on demand, by scheduling the
/// contents that the solver proposes.
class Model {
 public:
  /// What has been worked out for some contents of a block.
  struct Study {
    BlockResult result{};
    Weights weights{};
    std::size_t width = 0;
  };

  struct Block {
    BlockModel model;
    double frequency = 0;
    std::map<Contents, Study> studies{};
    /// In units of the objective.
    std::vector<LengthCut> cuts{};
  };

  /// `scale` is the objective's value for one microsecond.
  Model(Placement const& placement, double scale)
      : placement_(&placement), program_(placement.program()), scale_(scale) {
    Graph const& graph = placement.tasks().graph();
    for (BlockId id{}; id < std::ssize(graph.blocks()); id = BlockId{id + 1}) {
      blocks_.push_back({BlockModel{placement, id}, graph[id].frequency});
      program_.add({.name = "cost of " + graph[id].name, .cost = 1});
      // The costliest decisions come first.
      for (Copy const& copy : placement.copies(id)) {
        constexpr int levels_per_doubling = 8;
        double const cost =
            graph[id].frequency * useful_modes(graph, placement.tasks()[copy.task].operation).front().time;
        int& priority = program_.variables[copy.chosen].priority;
        priority = std::max(priority, 1 + static_cast<int>(levels_per_doubling * std::log2(1 + (cost * scale))));
      }
    }
    constexpr int before_all_copies = 10'000;
    for (OperationId id{}; id < std::ssize(graph.operations()); id = OperationId{id + 1}) {
      if (graph.on_demand(id)) program_.variables[placement.runs(id)].priority = before_all_copies;
    }
  }

  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] std::vector<Block> const& blocks() const { return blocks_; }

  /// With every row found so far, starting from a placement that has been studied.
  [[nodiscard]] milp::Program program(std::vector<double> const& start) const {
    milp::Program program = program_;
    program.start = start;
    program.start.resize(program.variables.size());
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      for (LengthCut const& cut : blocks_[b].cuts) program.rows.push_back(row(b, cut));
      program.start[cost_variable(b)] = scale_ * blocks_[b].frequency * schedule(b, start).length;
    }
    return program;
  }

  [[nodiscard]] BlockSchedule const& schedule(std::size_t block, std::vector<double> const& values) const {
    return blocks_[block].studies.at(blocks_[block].model.contents(values)).result.best;
  }

  /// The cost, in microseconds, of a placement that has been studied.
  [[nodiscard]] double cost(std::vector<double> const& values) const {
    double sum = 0;
    for (std::size_t b = 0; b < blocks_.size(); ++b) sum += blocks_[b].frequency * schedule(b, values).length;
    return sum;
  }

  /// Whether wider searches would add nothing about a placement that has been studied.
  [[nodiscard]] bool is_settled(std::vector<double> const& values) const {
    return std::all_of(blocks_.begin(), blocks_.end(), [&](Block const& block) {
      return block.studies.at(block.model.contents(values)).result.settled;
    });
  }

  void offer(std::size_t block, std::vector<double> const& values, BlockSchedule schedule) {
    BlockSchedule& best = blocks_[block].studies[blocks_[block].model.contents(values)].result.best;
    if (schedule.length < best.length) best = std::move(schedule);
  }

  /// Schedules each block of a placement with a search up to `width` wide. Returns whether it learned anything.
  bool study(std::vector<double> values, std::size_t width, Deadline const& deadline) {
    values.resize(program_.variables.size());
    bool learned = false;
    for (std::size_t b = 0; b < blocks_.size(); ++b) learned = study(b, values, width, deadline) || learned;
    return learned;
  }

  /// For each block, the row that the values violate most.
  [[nodiscard]] std::vector<milp::Row> violated_rows(std::vector<double> const& values) const {
    std::vector<milp::Row> rows;
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      LengthCut const* worst = nullptr;
      double highest = values[cost_variable(b)] + tolerance;
      for (LengthCut const& cut : blocks_[b].cuts) {
        if (double const length = cut.at(values); length > highest) {
          highest = length;
          worst = &cut;
        }
      }
      if (worst != nullptr) rows.push_back(row(b, *worst));
    }
    return rows;
  }

 private:
  static constexpr double tolerance = 1e-5;

  [[nodiscard]] milp::VariableIndex cost_variable(std::size_t block) const {
    return static_cast<milp::VariableIndex>(placement_->program().variables.size() + block);
  }

  [[nodiscard]] milp::Row row(std::size_t block, LengthCut const& cut) const {
    milp::Row row{"length", cut.terms, milp::Relation::at_most, -cut.constant};
    row.terms.push_back({cost_variable(block), -1});
    return row;
  }

  /// Keeps a cut if it says something new about the placement.
  void add_cut(Block& block, LengthCut cut, std::vector<double> const& values) const {
    cut.constant *= scale_ * block.frequency;
    for (milp::Term& term : cut.terms) term.coefficient *= scale_ * block.frequency;
    // Rounding leaves terms that say nothing, and that lead the simplex method to wrong answers.
    std::erase_if(cut.terms,
                  [](milp::Term term) { return term.coefficient >= 0 && term.coefficient < tolerance / 100; });
    double const length = cut.at(values) - tolerance;
    auto const is_weaker = [&](LengthCut const& old) { return old.at(values) < length; };
    if (length > 0 && std::all_of(block.cuts.begin(), block.cuts.end(), is_weaker)) {
      block.cuts.push_back(std::move(cut));
    }
  }

  bool study(std::size_t b, std::vector<double> const& values, std::size_t width, Deadline const& deadline) {
    Block& block = blocks_[b];
    Contents const contents = block.model.contents(values);
    Study& study = block.studies[contents];
    if (study.result.settled || study.width >= width) return false;
    BlockProblem const problem = block.model.problem(contents);
    if (study.width == 0) {
      offer(b, values, list_schedule(problem));
      study.weights = find_weights(problem, deadline);
      add_cut(block, block.model.load_cut(contents, problem, study.weights, deadline), values);
    }
    // A narrow search is cheap, and its schedule prunes the wider ones.
    while (!study.result.settled && study.width < width) {
      study.width = std::min(width, std::max<std::size_t>(study.width, 1) * 8);
      BlockSearch{problem, study.weights, study.result}.run(study.width, deadline);
    }
    add_cut(block, block.model.length_cut(contents, problem, study.result.bound), values);
    return true;
  }

  Placement const* placement_;
  milp::Program program_;
  double scale_;
  std::vector<Block> blocks_;
};

}  // namespace jarnevon::detail::planning
