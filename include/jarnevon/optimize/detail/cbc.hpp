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

// It needs CbcModel.hpp first.
#include <CbcCutGenerator.hpp>

#include <jarnevon/optimize/detail/program.hpp>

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

inline double lowest(Row const& row) { return row.relation == Relation::at_most ? -COIN_DBL_MAX : row.constant; }
inline double highest(Row const& row) { return row.relation == Relation::at_least ? COIN_DBL_MAX : row.constant; }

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

class LazyRows : public CglCutGenerator {
 public:
  explicit LazyRows(Limits const& limits) : limits_(&limits) {}

  void generateCuts(OsiSolverInterface const& solver, OsiCuts& cuts, CglTreeInfo const /*info*/) override {
    for (Row const& row :
         limits_->lazy_rows({solver.getColSolution(), solver.getColSolution() + solver.getNumCols()})) {
      CoinPackedVector terms;
      for (Term const term : merged_terms(row)) terms.insert(term.variable, term.coefficient);
      OsiRowCut cut;
      cut.setRow(terms);
      cut.setLb(lowest(row));
      cut.setUb(highest(row));
      cuts.insert(cut);
    }
  }
  [[nodiscard]] CglCutGenerator* clone() const override { return new LazyRows(*this); }

 private:
  Limits const* limits_;
};

/// CBC fixes a variable that no row holds back, which is wrong while some rows are still to come.
class IncompleteRelaxation : public OsiClpSolverInterface {
 public:
  explicit IncompleteRelaxation(OsiClpSolverInterface const& other)
      : OsiSolverInterface(other), OsiClpSolverInterface(other) {}

  int tightenBounds(int /*lightweight*/) override { return 0; }
  [[nodiscard]] OsiSolverInterface* clone(bool copy_data) const override {
    return copy_data ? new IncompleteRelaxation(*this) : new IncompleteRelaxation(OsiClpSolverInterface{});
  }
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
    row_lower.push_back(lowest(row));
    row_upper.push_back(highest(row));
  }
  CoinPackedMatrix const matrix(false, static_cast<int>(costs.size()), static_cast<int>(program.rows.size()),
                                starts.back(), coefficients.data(), columns.data(), starts.data(), nullptr);
  solver.loadProblem(matrix, lower.data(), upper.data(), costs.data(), row_lower.data(), row_upper.data());
  for (int i = 0; i < solver.getNumCols(); ++i) {
    if (program.variables[i].integer) solver.setInteger(i);
  }
}

/// The model keeps copies of the generators and heuristics.
inline void configure(CbcModel& model, Program const& program, Limits const& limits) {
  constexpr double resolution = 1e-9;
  model.setLogLevel(0);
  model.setMaximumNodes(limits.nodes);
  constexpr int nodes_between_bounds = 50;
  model.setPrintFrequency(nodes_between_bounds);
  model.setAllowableGap(resolution);
  model.setCutoffIncrement(resolution);
  // CBC puts low numbers first, and gives negative ones another meaning.
  int highest_priority = 0;
  for (Variable const& variable : program.variables) highest_priority = std::max(highest_priority, variable.priority);
  model.findIntegers(false);
  for (int i = 0; highest_priority > 0 && i < model.numberObjects(); ++i) {
    OsiObject& object = *model.modifiableObject(i);
    object.setPriority(highest_priority + 1 - program.variables[object.columnNumber()].priority);
  }
  if (limits.lazy_rows) {
    constexpr int at_every_node = 1;
    constexpr int at_every_depth = 999'999;
    constexpr int until_none_is_violated = 1000;
    LazyRows generator(limits);
    model.addCutGenerator(&generator, at_every_node);
    model.cutGenerator(0)->setMustCallAgain(true);
    model.setWhenCuts(at_every_depth);
    model.setMinimumDrop(0);
    model.setMaximumCutPasses(until_none_is_violated);
    // Strong branching would spend its time on relaxations that lack those rows.
    model.setNumberStrong(0);
    model.setNumberBeforeTrust(0);
  }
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
  // Scaling would be done again at every node that gains a row.
  if (limits.lazy_rows) relaxation.setHintParam(OsiDoScale, false, OsiHintTry);
  SimplexWatcher const simplex_watcher(watch);
  relaxation.getModelPtr()->passInEventHandler(&simplex_watcher);
  relaxation.resolve();
  if (watch.expired || relaxation.isProvenPrimalInfeasible()) return finish(infinity);
  if (!relaxation.isProvenOptimal()) throw std::runtime_error("the integer program is unbounded or badly scaled");
  watch.bound = relaxation.getObjValue() + program.offset;

  if (relaxation.getNumIntegers() == 0) {
    offer(solution, program, {relaxation.getColSolution(), relaxation.getColSolution() + program.variables.size()});
    return finish(infinity);
  }

  CbcModel model = limits.lazy_rows ? CbcModel(IncompleteRelaxation(relaxation)) : CbcModel(relaxation);
  configure(model, program, limits);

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
  if (!watch.expired && model.isNodeLimitReached()) {
    watch.bound = std::max(watch.bound, model.getBestPossibleObjValue() + program.offset - gap);
    watch.expired = true;
  }
  if (double const* const best = model.bestSolution()) {
    offer(solution, program, {best, best + program.variables.size()});
    // CBC has pruned with its own solution. If that fails our check, it proves no more than a bound.
    double const claimed = model.getObjValue() + program.offset;
    if (!watch.expired && claimed < solution.objective - (1e-7 * std::max(1.0, std::abs(claimed)))) {
      watch.bound = std::max(watch.bound, claimed - gap);
      watch.expired = true;
    }
  }
  if (model.isAbandoned()) throw std::runtime_error("the solver gave up on a badly scaled integer program");
  return finish(gap > 0 ? std::max(watch.bound, solution.objective - gap) : infinity);
}

}  // namespace jarnevon::detail::milp
