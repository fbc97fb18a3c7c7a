#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <jarnevon/optimize/detail/deadline.hpp>

#include "tools/prune/portfolio/model.hpp"

// The Lagrangian bound. Give each need any price up to its charge, and credit each candidate with what it saves below
// those prices. No set loses less than the sum of the prices minus its members' credits, and the most credit within a
// budget is a knapsack. Good prices give nearly the bound of the linear relaxation, in a small part of its time.
namespace jarnevon::detail::portfolio {

struct Bound {
  double loss = 0;                     ///< No feasible set loses less.
  std::vector<double> prices = {};     ///< For each need.
  std::vector<double> surcharge = {};  ///< For each candidate: what keeping it adds to `loss`.
};

/// One limit of a budget, less what the required candidates take.
struct Knapsack {
  std::vector<double> sizes;
  double capacity = 0;
};

/// A shared kernel is split evenly among its users, which never overstates a set's bytes.
inline std::vector<Knapsack> knapsacks_of(Model const& model, Budget const& budget) {
  std::vector<Knapsack> knapsacks;
  knapsacks.push_back({std::vector<double>(model.size(), 1), static_cast<double>(budget.keep.value_or(model.size()))});
  if (budget.bytes) {
    std::vector<double> users(model.kernel_bytes.size());
    for (auto const& kernels : model.kernels_of) {
      for (int const kernel : kernels) ++users[kernel];
    }
    knapsacks.push_back({{}, static_cast<double>(*budget.bytes)});
    for (auto const& kernels : model.kernels_of) {
      double& size = knapsacks.back().sizes.emplace_back();
      for (int const kernel : kernels) size += static_cast<double>(model.kernel_bytes[kernel]) / users[kernel];
    }
  }
  for (auto& knapsack : knapsacks) {
    for (int const member : model.required) knapsack.capacity -= knapsack.sizes[member];
    knapsack.capacity = std::max(knapsack.capacity, 0.0);
  }
  return knapsacks;
}

/// The bound at `prices`. `taken` becomes the fraction of each candidate that fills the knapsack best.
inline Bound bound_at(Model const& model, Knapsack const& knapsack, std::vector<double> const& prices,
                      std::vector<double>& taken) {
  Bound bound{.prices = prices};
  std::vector<double> credits(model.size());
  for (std::size_t i = 0; i < prices.size(); ++i) {
    bound.loss += prices[i];
    for (auto const& option : model.needs[i].options) {
      if (option.loss >= prices[i]) break;
      credits[option.candidate] += prices[i] - option.loss;
    }
  }
  taken.assign(model.size(), 0);
  std::vector<std::pair<double, std::size_t>> densest;
  for (std::size_t candidate = 0; candidate < credits.size(); ++candidate) {
    double const size = knapsack.sizes[candidate];
    if (credits[candidate] > 0 && size > 0) densest.emplace_back(credits[candidate] / size, candidate);
    if (size == 0) taken[candidate] = 1;
  }
  std::make_heap(densest.begin(), densest.end());
  double rate = 0;  // Of the first candidate that does not fit whole.
  for (double room = knapsack.capacity; !densest.empty() && rate == 0; densest.pop_back()) {
    std::pop_heap(densest.begin(), densest.end());
    auto const [density, candidate] = densest.back();
    taken[candidate] = std::min(room / knapsack.sizes[candidate], 1.0);
    room -= knapsack.sizes[candidate];
    if (room < 0) rate = density;
  }
  bound.loss -= rate * knapsack.capacity;
  for (std::size_t candidate = 0; candidate < credits.size(); ++candidate) {
    double const net = credits[candidate] - rate * knapsack.sizes[candidate];
    bound.loss -= std::max(net, 0.0);
    bound.surcharge.push_back(std::max(-net, 0.0));
  }
  return bound;
}

/// Subgradient ascent from the prices that a feasible set pays. The step halves after `patience` rounds without gain.
inline Bound ascend(Model const& model, Knapsack const& knapsack, Set const& feasible, int patience,
                    Deadline const& deadline) {
  auto const kept = model.flags(feasible);
  double const goal = model.loss(feasible);
  std::vector<double> prices;
  for (auto const& need : model.needs) prices.push_back(need.loss(kept));
  std::vector<double> taken;
  std::vector<double> slopes(prices.size());
  Bound best = bound_at(model, knapsack, std::vector<double>(prices.size()), taken);
  int stalled = 0;
  for (double step = 1; step > 1e-3 && best.loss < goal - resolution && !deadline.passed();) {
    auto bound = bound_at(model, knapsack, prices, taken);
    double norm = 0;
    for (std::size_t i = 0; i < prices.size(); ++i) {
      auto const& need = model.needs[i];
      double slope = 1;
      for (auto const& option : need.options) {
        if (option.loss >= prices[i]) break;
        slope -= taken[option.candidate];
      }
      slopes[i] = slope > 0 && prices[i] >= need.charge ? 0 : slope;
      norm += need.weight * slopes[i] * slopes[i];
    }
    for (std::size_t i = 0; norm > 0 && i < prices.size(); ++i) {
      auto const& need = model.needs[i];
      prices[i] = std::clamp(prices[i] + step * (goal - bound.loss) / norm * need.weight * slopes[i], 0.0, need.charge);
    }
    stalled = bound.loss > best.loss + 1e-3 * (goal - best.loss) ? 0 : stalled + 1;
    if (bound.loss > best.loss) best = std::move(bound);
    if (stalled == patience) {
      step /= 2;
      stalled = 0;
    }
  }
  return best;
}

/// The best bound that any one limit of the budget gives.
inline Bound lagrangian_bound(Model const& model, Budget const& budget, Set const& feasible, int patience,
                              Deadline const& deadline) {
  Bound best;
  for (auto const& knapsack : knapsacks_of(model, budget)) {
    auto bound = ascend(model, knapsack, feasible, patience, deadline);
    if (bound.loss >= best.loss) best = std::move(bound);
  }
  return best;
}

}  // namespace jarnevon::detail::portfolio
