#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

#include <CbcEventHandler.hpp>
#include <CbcHeuristic.hpp>
#include <CbcHeuristicDiveCoefficient.hpp>
#include <CbcHeuristicRINS.hpp>
#include <CbcModel.hpp>
#include <CglGomory.hpp>
#include <CglKnapsackCover.hpp>
#include <CglMixedIntegerRounding2.hpp>
#include <CglProbing.hpp>
#include <ClpEventHandler.hpp>
#include <OsiClpSolverInterface.hpp>

#include <jarnevon/optimize/program.hpp>

namespace jarnevon::detail::milp {

/// What is known while CBC runs. CBC checks its own time limit only between nodes, so we stop its simplex iterations
/// too. It takes an interrupted relaxation for an infeasible one, so nothing that it proves after that counts.
struct Watch {
  Limits const* limits = nullptr;
  CbcModel const* search = nullptr;
  double offset = 0;
  double bound = -infinity;
  double reported_at = 0;
  bool expired = false;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();

  bool out_of_time() {
    double const elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    if (limits->progress && elapsed >= reported_at + 1) {
      reported_at = elapsed;
      bool const found = search != nullptr && search->bestSolution() != nullptr;
      limits->progress(found ? search->getObjValue() + offset : infinity, bound);
    }
    expired = expired || elapsed >= limits->seconds;
    return expired;
  }
};

class SimplexWatcher : public ClpEventHandler {
 public:
  explicit SimplexWatcher(Watch& watch) : watch_(&watch) {}

  int event(Event event) override {
    constexpr int stop = 5;
    constexpr int carry_on = -1;
    return event == endOfIteration && watch_->out_of_time() ? stop : carry_on;
  }
  [[nodiscard]] ClpEventHandler* clone() const override { return new SimplexWatcher(*this); }

 private:
  Watch* watch_;
};

class SearchWatcher : public CbcEventHandler {
 public:
  explicit SearchWatcher(Watch& watch) : watch_(&watch) {}

  using CbcEventHandler::event;
  CbcAction event(CbcEvent event) override {
    if (event != node && event != treeStatus) return noAction;
    if (watch_->out_of_time()) return stop;
    // Heuristics search restricted copies of the model, whose bounds say nothing of the whole.
    if (model_ == watch_->search && event == treeStatus) {
      watch_->bound = std::max(watch_->bound, model_->getBestPossibleObjValue() + watch_->offset);
    }
    return noAction;
  }
  [[nodiscard]] CbcEventHandler* clone() const override { return new SearchWatcher(*this); }

 private:
  Watch* watch_;
};

inline void load(OsiClpSolverInterface& solver, Program const& program) {
  auto const finite = [](double value) { return std::clamp(value, -COIN_DBL_MAX, COIN_DBL_MAX); };
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> costs;
  for (Variable const& variable : program.variables) {
    lower.push_back(finite(variable.lower));
    upper.push_back(finite(variable.upper));
    costs.push_back(variable.cost);
  }
  std::vector<CoinBigIndex> starts{0};
  std::vector<int> columns;
  std::vector<double> coefficients;
  std::vector<double> row_lower;
  std::vector<double> row_upper;
  for (Row const& row : program.rows) {
    for (Term const term : merged_terms(row)) {
      columns.push_back(term.variable);
      coefficients.push_back(term.coefficient);
    }
    starts.push_back(static_cast<CoinBigIndex>(columns.size()));
    row_lower.push_back(row.relation == Relation::at_most ? -COIN_DBL_MAX : row.constant);
    row_upper.push_back(row.relation == Relation::at_least ? COIN_DBL_MAX : row.constant);
  }
  CoinPackedMatrix const matrix(false, static_cast<int>(costs.size()), static_cast<int>(program.rows.size()),
                                starts.back(), coefficients.data(), columns.data(), starts.data(), nullptr);
  solver.loadProblem(matrix, lower.data(), upper.data(), costs.data(), row_lower.data(), row_upper.data());
  for (int i = 0; i < solver.getNumCols(); ++i) {
    if (program.variables[i].integer) solver.setInteger(i);
  }
}

/// The model keeps copies of the generators and heuristics.
inline void configure(CbcModel& model, Limits const& limits) {
  constexpr double resolution = 1e-9;
  model.setLogLevel(0);
  model.setAllowableGap(resolution);
  model.setCutoffIncrement(resolution);
  if (limits.cuts) {
    constexpr int where_they_pay = -1;
    CglProbing probing;
    CglGomory gomory;
    CglKnapsackCover knapsack;
    CglMixedIntegerRounding2 rounding;
    model.addCutGenerator(&probing, where_they_pay);
    model.addCutGenerator(&gomory, where_they_pay);
    model.addCutGenerator(&knapsack, where_they_pay);
    model.addCutGenerator(&rounding, where_they_pay);
  }
  if (limits.heuristics) {
    CbcRounding rounding(model);
    CbcHeuristicDiveCoefficient diving(model);
    CbcHeuristicRINS neighbourhood(model);
    model.addHeuristic(&rounding);
    model.addHeuristic(&diving);
    model.addHeuristic(&neighbourhood);
  }
}

/// Keeps `values` if they are feasible and better than what the solution holds.
inline void offer(Solution& solution, Program const& program, std::vector<double> values) {
  if (!is_feasible(program, values)) return;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (program.variables[i].integer) values[i] = std::round(values[i]);
  }
  if (double const objective = program.objective(values); objective < solution.objective) {
    solution.objective = objective;
    solution.values = std::move(values);
  }
}

/// Solves with CBC on one thread, printing nothing. Short of the time limit, the same program gives the same solution.
/// The objective must be bounded below.
inline Solution solve(Program const& program, Limits const& limits = {}) {
  Watch watch{.limits = &limits, .offset = program.offset};
  Solution solution;
  offer(solution, program, program.start);
  auto const finish = [&](double bound) {
    if (!watch.expired) solution.outcome = solution.found() ? Outcome::optimal : Outcome::infeasible;
    solution.bound = std::min(watch.expired ? watch.bound : bound, solution.objective);
    return solution;
  };
  if (program.variables.empty() || watch.out_of_time()) return finish(infinity);

  OsiClpSolverInterface relaxation;
  relaxation.messageHandler()->setLogLevel(0);
  load(relaxation, program);
  SimplexWatcher const simplex_watcher(watch);
  relaxation.getModelPtr()->passInEventHandler(&simplex_watcher);
  relaxation.resolve();
  if (watch.expired || relaxation.isProvenPrimalInfeasible()) return finish(infinity);
  if (!relaxation.isProvenOptimal()) throw std::runtime_error("the integer program is unbounded or badly scaled");
  watch.bound = relaxation.getObjValue() + program.offset;

  CbcModel model(relaxation);
  configure(model, limits);
  // CBC's own relative gap would leave the offset out.
  double const gap = limits.relative_gap * std::max({watch.bound, -solution.objective, 0.0});
  model.setAllowableGap(std::max(model.getAllowableGap(), gap));
  SearchWatcher const search_watcher(watch);
  model.passInEventHandler(&search_watcher);
  watch.search = &model;
  if (solution.found()) {
    model.setBestSolution(solution.values.data(), model.getNumCols(), solution.objective - program.offset);
    model.setCutoff(solution.objective - program.offset - model.getCutoffIncrement());
  }
  model.branchAndBound();
  if (double const* const best = model.bestSolution()) {
    offer(solution, program, {best, best + program.variables.size()});
  }
  if (model.isAbandoned()) throw std::runtime_error("the solver gave up on a badly scaled integer program");
  return finish(gap > 0 ? std::max(watch.bound, solution.objective - gap) : infinity);
}

}  // namespace jarnevon::detail::milp
