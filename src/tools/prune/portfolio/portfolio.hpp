#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tools/prune/portfolio/build.hpp"
#include "tools/prune/portfolio/conflict.hpp"
#include "tools/prune/portfolio/result.hpp"
#include "tools/prune/portfolio/solve.hpp"

namespace jarnevon::detail::portfolio {

/// The best set of the smallest size that loses at most `wanted`, or else the best within the budget. `fewest` becomes
/// the least size that is not ruled out.
inline Answer solve_fewest(Model const& model, Budget const& budget, double wanted, Effort const& effort,
                           std::size_t& fewest) {
  auto const within = [&](std::size_t keep) { return Budget{keep, budget.bytes}; };
  auto const most = std::min(budget.keep.value_or(model.size()), model.size());
  Set set = model.required;
  for (auto keep = set.size(); keep <= most && model.loss(set) > wanted; ++keep) {
    set = descend(model, within(keep), set, effort.deadline);
  }
  if (model.loss(set) > wanted || !model.fits(set, budget)) {
    auto const best = Solver{model, budget, effort}.solve(set);
    if (best.loss > wanted) return best;
    set = *best.set;
  }
  Effort const proving{Deadline{effort.deadline.left() / 2}, 0, effort.kicks, effort.progress};
  for (fewest = std::max<std::size_t>(model.required.size(), 1); set.size() > fewest;) {
    auto const smaller = Solver{model, within(set.size() - 1), proving, wanted}.solve(model.required);
    if (smaller.bound > wanted) fewest = set.size();
    if (smaller.loss > wanted) break;
    set = *smaller.set;
  }
  return Solver{model, within(set.size()), effort}.solve(set);
}

/// Gives the room that the profile's shapes have no use for to the table's other workloads.
inline Set fill_spare_room(Request request, Set const& set) {
  request.objective = Objective::geomean;
  for (auto& target : request.targets) std::ranges::fill(target.calls, 1);
  return greedy(build_model(request), request.budget, set);
}

/// Adds a curve that goes well past the result's size, and lets each sharpen the other.
inline void add_curve(Portfolio& result, Model const& model, Request const& request, Deadline const& deadline) {
  auto const size = result.keep.size();
  result.curve = efficiency_curve(model, size + std::clamp<std::size_t>(size, 8, 16), deadline);
  for (auto& point : result.curve) {
    if (point.keep >= size) point.efficiency = std::max(point.efficiency, result.efficiency);
    if (point.keep <= size && !request.budget.bytes) point.bound = std::min(point.bound, result.bound);
    point.bound = std::max(point.bound, point.efficiency);
    if (result.fewest && point.bound < *request.efficiency - resolution) {
      result.fewest = std::max(*result.fewest, point.keep + 1);
    }
  }
}

inline void check(Portfolio& result, Request const& request) {
  result.audit = audit(request, result.keep);
  if (std::abs(result.audit.all.efficiency(request.objective) - result.efficiency) > resolution) {
    result.audit.faults.emplace_back("it has another efficiency");
  }
  if (!result.audit.faults.empty()) {
    throw std::logic_error{concat("the checker rejects the solver's set: ", result.audit.faults.front())};
  }
}

/// Answers a request, whose model is given. Throws `InputError`, naming the cause, if it finds no set.
inline Portfolio prune(Request const& request, Model const& model, Effort const& effort) {
  constexpr double curve_share = 0.2;
  double const seconds = effort.deadline.left();
  Effort const solving{Deadline{seconds * (1 - curve_share)}, effort.gap, effort.kicks, effort.progress};
  Portfolio result;
  auto budget = request.budget;
  double wanted = model.penalty - 0.5;  // Any set that meets the constraints.
  if (request.efficiency) wanted = std::min(wanted, model.loss_at(*request.efficiency) + resolution);
  auto const answer = request.efficiency ? solve_fewest(model, budget, wanted, solving, result.fewest.emplace())
                                         : Solver{model, budget, solving}.solve(model.required);
  if (answer.bound == milp::infinity) throw InputError{name_conflict(model, request, effort.deadline)};
  if (answer.bound > wanted) {
    throw InputError{concat("the efficiency of ", format_real(*request.efficiency), " is out of reach: a budget of ",
                            describe(budget), " gives at most ", format_fixed(model.efficiency_at(answer.bound), 6))};
  }
  if (answer.loss > wanted) throw InputError{"the time limit or the gap ended the search before it found any such set"};

  auto set = trimmed(model, *answer.set);
  if (request.efficiency) budget.keep = set.size();
  auto const has_uncalled = [](Target const& target) { return std::ranges::count(target.calls, 0.0) != 0; };
  if (!request.efficiency && std::ranges::any_of(request.targets, has_uncalled)) set = fill_spare_room(request, set);

  double const loss = model.loss(set);
  for (int const member : set) result.keep.insert(model.ids[member]);
  result.efficiency = model.efficiency_at(loss);
  result.bound = answer.is_optimal() ? result.efficiency : model.efficiency_at(std::min(answer.bound, loss));
  auto const rate = [&](Set const& other) {
    return model.is_feasible(other, budget) ? std::optional{model.efficiency_at(model.loss(other))} : std::nullopt;
  };
  result.greedy = rate(greedy(model, budget, model.required));
  result.most_wins = rate(most_wins(model, budget));
  add_curve(result, model, request, effort.deadline);
  result.optimal = answer.is_optimal() && result.fewest.value_or(set.size()) >= set.size();
  check(result, request);
  return result;
}

}  // namespace jarnevon::detail::portfolio
