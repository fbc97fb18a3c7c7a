#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/optimize/detail/cbc.hpp>

#include "tools/prune/portfolio/bound.hpp"
#include "tools/prune/portfolio/formulation.hpp"
#include "tools/prune/portfolio/search.hpp"

namespace jarnevon::detail::portfolio {

struct Effort {
  Deadline deadline{};
  double gap = 0;  ///< Enough once the bound is within this fraction of the efficiency.
  int kicks = 40;  ///< Of the local search.
  std::function<void(double efficiency, double bound)> progress = {};
};

/// What is known of the best set within one budget.
struct Answer {
  std::optional<Set> set = {};
  double loss = milp::infinity;
  double bound = 0;  ///< Infinite if no set is feasible.

  bool is_optimal() const { return bound >= loss - resolution * (1 + loss); }
};

/// Local search finds a set, the Lagrangian bound rules out most candidates, and CBC settles the rest.
class Solver {
 public:
  /// It gives up once it has proved that every set loses more than `wanted_loss`.
  Solver(Model const& model, Budget const& budget, Effort const& effort, double wanted_loss = milp::infinity)
      : model_(model), budget_(budget), effort_(effort), wanted_loss_(wanted_loss) {}

  /// `start` must fit the budget, unless it is just the required candidates.
  Answer solve(Set const& start) && {
    constexpr int patience = 30;
    if (!model_.fits(start, budget_)) return {.bound = milp::infinity};
    offer(search(model_, budget_, start, effort_.kicks, effort_.deadline));
    if (!answer_.set) find_any();
    if (!answer_.set) return answer_;
    auto const bound = lagrangian_bound(model_, budget_, *answer_.set, patience, effort_.deadline);
    answer_.bound = std::min(bound.loss, answer_.loss);
    if (!is_settled()) close_gap(bound);
    return answer_;
  }

 private:
  void offer(Set const& set) {
    double const loss = model_.loss(set);
    if (loss >= answer_.loss || !model_.is_feasible(set, budget_)) return;
    answer_.set = set;
    answer_.loss = loss;
  }

  /// The bound that would be enough.
  double sufficient() const { return model_.loss_at(model_.efficiency_at(answer_.loss) * (1 + effort_.gap)); }

  bool is_settled() const {
    return answer_.is_optimal() || answer_.bound >= sufficient() || answer_.bound > wanted_loss_ ||
           effort_.deadline.passed();
  }

  /// CBC's tolerances may let a set pass a byte limit slightly. Such a set is ruled out exactly, and CBC asked again.
  milp::Solution solve_within_budget(Formulation& formulation, milp::Limits limits) const {
    for (;;) {
      limits.seconds = effort_.deadline.left();
      auto solution = milp::solve(formulation.program(), limits);
      if (!solution.found() || model_.fits(formulation.set_of(solution), budget_)) return solution;
      formulation.forbid(formulation.set_of(solution));
    }
  }

  void find_any() {
    Formulation formulation{model_, {.budget = budget_, .ceilings = std::vector<double>(model_.needs.size())}};
    auto const solution = solve_within_budget(formulation, {});
    if (solution.outcome == milp::Outcome::infeasible) answer_.bound = milp::infinity;
    if (solution.found()) offer(descend(model_, budget_, formulation.set_of(solution), effort_.deadline));
  }

  /// Lets the program see all that `set` loses. False if it did already.
  bool raise_ceilings(std::vector<double>& ceilings, Set const& set) const {
    auto const kept = model_.flags(set);
    bool raised = false;
    for (std::size_t i = 0; i < ceilings.size(); ++i) {
      double const loss = model_.needs[i].loss(kept);
      raised |= loss > ceilings[i];
      ceilings[i] = std::max(ceilings[i], loss);
    }
    return raised;
  }

  /// Rankings are cut off at the bound's prices, which loses nothing of the linear relaxation. Each round's optimum is
  /// then a bound, and the true optimum unless it falls below a cut. If it does, the cut moves down.
  void close_gap(Bound const& bound) {
    Scope scope{.budget = budget_, .ceilings = bound.prices};
    for (bool raised = true; raised && !is_settled();) {
      auto const start = *answer_.set;
      scope.excluded.clear();
      for (double const surcharge : bound.surcharge) scope.excluded.push_back(bound.loss + surcharge > answer_.loss);
      for (int const member : start) scope.excluded[member] = 0;
      raise_ceilings(scope.ceilings, start);
      Formulation formulation{model_, scope};
      formulation.start_from(start);

      milp::Limits limits{
          .relative_gap = std::max(1 - sufficient() / answer_.loss, 0.0), .cuts = false, .heuristics = false};
      limits.progress = [&](double /*objective*/, double proved) {
        if (!effort_.progress) return;
        effort_.progress(model_.efficiency_at(answer_.loss),
                         model_.efficiency_at(std::max(answer_.bound, proved / loss_scale)));
      };
      auto const solution = solve_within_budget(formulation, limits);
      auto const found = solution.found() ? formulation.set_of(solution) : start;
      offer(descend(model_, budget_, found, effort_.deadline));
      answer_.bound = std::min(std::max(answer_.bound, solution.bound / loss_scale), answer_.loss);
      raised = raise_ceilings(scope.ceilings, found);
    }
  }

  Model const& model_;
  Budget budget_;
  Effort const& effort_;
  double wanted_loss_;
  Answer answer_;
};

}  // namespace jarnevon::detail::portfolio
