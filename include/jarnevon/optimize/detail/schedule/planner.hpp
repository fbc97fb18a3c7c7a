#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/optimize/detail/cbc.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/model.hpp>
#include <jarnevon/optimize/detail/schedule/placement.hpp>
#include <jarnevon/optimize/detail/schedule/recombine.hpp>

namespace jarnevon::detail::planning {

/// A plan whose cost is within this fraction of the bound is optimal.
inline constexpr double optimality_gap = 1e-6;

/// Solves the model in rounds of growing effort. Effort is counted, not timed, so that a solve that ends before the
/// deadline gives the same plan on every run.
class Planner {
 public:
  using Progress = std::function<void(double cost, double bound)>;

  /// `start` is a placement whose blocks the model has schedules for. `progress` is called at most once a second.
  Planner(Placement const& placement, Model& model, Deadline const& deadline, std::vector<double> start,
          Progress progress = {})
      : placement_(&placement),
        model_(&model),
        deadline_(&deadline),
        progress_(std::move(progress)),
        best_(std::move(start)) {}

  [[nodiscard]] double cost() const { return model_->cost(best_); }
  [[nodiscard]] double bound() const { return bound_; }

  /// Returns the best placement found. The model holds its schedules.
  std::vector<double> solve() {
    // A first bound, in case time runs out early.
    model_->study(best_, 1, *deadline_);
    milp::Program relaxed = model_->program(best_);
    for (milp::Variable& variable : relaxed.variables) variable.integer = false;
    bound_ = std::max(0.0, milp::solve(relaxed, {.seconds = deadline_->left()}).bound / model_->scale());

    study(best_);
    while (!done()) {
      learned_ = false;
      milp::Solution const whole = search(model_->program(best_), nodes_);
      bound_ = std::max(bound_, whole.bound / model_->scale());
      if (done()) break;
      adopt(choose_among_studies(*placement_, *model_, best_));
      if (whole.outcome != milp::Outcome::optimal) {
        improve_neighbourhoods();
        nodes_ = std::min(nodes_ * 2, most_nodes);
      } else if (!learned_ && width_ == greatest_width) {
        break;
      }
      if (!learned_ || !model_->is_settled(whole.values)) width_ = std::min(width_ * 4, greatest_width);
    }
    undo_idle_moves();
    return best_;
  }

 private:
  static constexpr int most_nodes = 1 << 24;
  static constexpr int neighbourhood_nodes = 200;
  static constexpr std::size_t greatest_width = std::size_t{1} << 16U;

  [[nodiscard]] bool done() const { return deadline_->passed() || bound_ >= cost() * (1 - optimality_gap); }

  void report() {
    if (!progress_ || deadline_->elapsed() < reported_at_ + 1) return;
    reported_at_ = deadline_->elapsed();
    progress_(cost(), bound());
  }

  bool study(std::vector<double> values) {
    report();
    values.resize(best_.size());
    for (double& value : values) value = std::round(value);
    bool const learned = model_->study(values, width_, *deadline_);
    if (model_->cost(values) < cost() * (1 - precision)) best_ = std::move(values);
    learned_ = learned_ || learned;
    return learned;
  }

  /// Each placement that the search meets is scheduled there and then, and the rows that it violates go back in.
  milp::Solution search(milp::Program const& program, int nodes) {
    milp::Limits limits{.seconds = deadline_->left(), .nodes = nodes, .cuts = false, .heuristics = false};
    limits.progress = [&](double /*objective*/, double /*bound*/) { report(); };
    limits.lazy_rows = [&](std::vector<double> const& values) {
      auto const is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
      auto rows = model_->violated_rows(values);
      if (rows.empty() && std::all_of(values.begin(), values.begin() + std::ssize(best_), is_whole) && study(values)) {
        rows = model_->violated_rows(values);
      }
      return rows;
    };
    milp::Solution solution = milp::solve(program, limits);
    if (solution.found()) study(solution.values);
    return solution;
  }

  void adopt(milp::Program const& program) {
    constexpr int nodes = 1000;
    auto values =
        milp::solve(program, {.seconds = deadline_->left(), .nodes = nodes, .cuts = false, .heuristics = false}).values;
    values.resize(best_.size());
    if (model_->cost(values) <= cost() * (1 + precision)) best_ = std::move(values);
  }

  /// Of the placements that cost the same, the one nearest to the program is the easiest to read.
  void undo_idle_moves() {
    if (deadline_->passed()) return;
    constexpr int attempts = 3;
    learned_ = true;
    for (int attempt = 0; attempt < attempts && std::exchange(learned_, false); ++attempt) {
      search(fewest_moves(*placement_, model_->program(best_)), neighbourhood_nodes);
    }
    adopt(fewest_moves(*placement_, choose_among_studies(*placement_, *model_, best_)));
  }

  /// Solves again around each block, with all the blocks that are further away held as they are.
  void improve_neighbourhoods() {
    Graph const& graph = placement_->tasks().graph();
    for (BlockId const centre : graph.block_order()) {
      if (done()) return;
      BlockSet near;
      for (BlockId const block : graph.block_order()) {
        if (block != centre && !has(graph[block].next, centre)) continue;
        near.set(block);
        for (BlockId const next : graph[block].next) near.set(next);
      }
      milp::Program program = model_->program(best_);
      for (BlockId const block : graph.block_order()) {
        for (Copy const& copy : placement_->copies(block)) {
          if (!near[block]) {
            program.variables[copy.chosen].lower = program.variables[copy.chosen].upper = best_[copy.chosen];
          }
        }
      }
      search(program, neighbourhood_nodes);
    }
    adopt(choose_among_studies(*placement_, *model_, best_));
  }

  Placement const* placement_;
  Model* model_;
  Deadline const* deadline_;
  Progress progress_;
  double reported_at_ = 0;
  std::vector<double> best_;
  double bound_ = 0;
  bool learned_ = false;
  int nodes_ = 1000;
  std::size_t width_ = 64;
};

}  // namespace jarnevon::detail::planning
