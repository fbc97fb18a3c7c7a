#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/prune/portfolio/model.hpp"

// Good sets without a proof. Each function keeps to the budget, and meets the constraints if it can.
namespace jarnevon::detail::portfolio {

inline Set with(Set set, int candidate) {
  set.push_back(candidate);
  return set;
}

/// Adds the candidate that gains most, for its bytes if those are limited, while one gains and fits.
inline Set greedy(Model const& model, Budget const& budget, Set set) {
  while (set.size() < budget.keep.value_or(model.size())) {
    auto const kept = model.flags(set);
    std::vector<double> gains(model.size());
    for (auto const& need : model.needs) {
      double const now = need.loss(kept);
      for (auto const& option : need.options) {
        if (option.loss >= now) break;
        gains[option.candidate] += now - option.loss;
      }
    }
    auto const bytes = model.bytes(set);
    for (int candidate = 0; budget.bytes && candidate < std::ssize(gains); ++candidate) {
      if (gains[candidate] == 0) continue;
      auto const grown = model.bytes(with(set, candidate));
      gains[candidate] = grown > *budget.bytes ? 0 : gains[candidate] / static_cast<double>(grown - bytes + 1);
    }
    auto const best = std::ranges::max_element(gains);
    if (*best == 0) break;
    set.push_back(static_cast<int>(best - gains.begin()));
  }
  return set;
}

/// The usual rule of thumb: those that are fastest most often, or for the most weight.
inline Set most_wins(Model const& model, Budget const& budget) {
  std::vector<double> wins(model.size());
  for (auto const& need : model.needs) {
    if (!need.is_constraint() && !need.options.empty()) wins[need.options.front().candidate] += need.weight;
  }
  Set order(model.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_key(order, [&](int candidate) { return std::pair{-wins[candidate], candidate}; });
  Set set = model.required;
  for (int const candidate : order) {
    if (wins[candidate] > 0 && model.fits(with(set, candidate), budget)) set.push_back(candidate);
  }
  return set;
}

/// The best exchange of one member for another candidate, or `set` itself. One pass prices all pairs, and reads each
/// ranking only as far as its second kept option.
inline Set best_swap(Model const& model, Budget const& budget, Set const& set) {
  constexpr int outside = -1;
  std::vector<int> place(model.size(), outside);
  for (int i = 0; i < std::ssize(set); ++i) place[set[i]] = i;
  std::vector<double> gain(model.size());                  // Of adding a candidate.
  std::vector<double> cost(set.size());                    // Of dropping a member.
  std::vector<double> overlap(set.size() * model.size());  // What doing both takes off that cost.
  for (auto const& need : model.needs) {
    auto const end = need.options.end();
    auto const is_kept = [&](Option const& option) { return place[option.candidate] != outside; };
    auto const first = std::find_if(need.options.begin(), end, is_kept);
    double const now = first == end ? need.charge : first->loss;
    for (auto option = need.options.begin(); option != first; ++option) gain[option->candidate] += now - option->loss;
    if (first == end) continue;
    auto const second = std::find_if(first + 1, end, is_kept);
    double const fallback = second == end ? need.charge : second->loss;
    cost[place[first->candidate]] += fallback - now;
    auto const row = place[first->candidate] * model.size();
    for (auto option = need.options.begin(); option != second; ++option) {
      overlap[row + option->candidate] += fallback - std::max(option->loss, now);
    }
  }
  Set best = set;
  double best_profit = 0;
  for (std::size_t i = 0; i < set.size(); ++i) {
    if (model.is_required(set[i])) continue;
    for (int candidate = 0; candidate < std::ssize(gain); ++candidate) {
      double const profit = gain[candidate] - cost[i] + overlap[i * model.size() + candidate];
      if (profit <= best_profit || place[candidate] != outside) continue;
      Set swapped = set;
      swapped[i] = candidate;
      if (!model.fits(swapped, budget)) continue;
      best = std::move(swapped);
      best_profit = profit;
    }
  }
  return best;
}

/// Adds and swaps until neither helps.
inline Set descend(Model const& model, Budget const& budget, Set set, Deadline const& deadline) {
  set = greedy(model, budget, std::move(set));
  for (double loss = model.loss(set); !deadline.passed();) {
    auto next = greedy(model, budget, best_swap(model, budget, set));
    double const next_loss = model.loss(next);
    if (next_loss >= loss) break;
    set = std::move(next);
    loss = next_loss;
  }
  return set;
}

/// Descends from `set`, and then `kicks` times from the best set so far with a few members changed at random.
inline Set search(Model const& model, Budget const& budget, Set set, int kicks, Deadline const& deadline) {
  set = descend(model, budget, std::move(set), deadline);
  Random random;
  for (int kick = 0; kick < kicks && !deadline.passed(); ++kick) {
    Set shaken = set;
    auto const members = static_cast<std::int64_t>(set.size());
    std::erase_if(shaken, [&](int member) { return !model.is_required(member) && random.integer(1, members) <= 3; });
    for (std::size_t added = shaken.size(); added < set.size(); ++added) {
      auto const& options = model.needs[random.bits() % model.needs.size()].options;
      if (options.empty() || std::ranges::count(shaken, options.front().candidate) != 0) continue;
      if (auto grown = with(shaken, options.front().candidate); model.fits(grown, budget)) shaken = std::move(grown);
    }
    shaken = descend(model, budget, std::move(shaken), deadline);
    if (model.loss(shaken) < model.loss(set)) set = std::move(shaken);
  }
  return set;
}

/// `set` without the members that make no difference.
inline Set trimmed(Model const& model, Set set) {
  double const loss = model.loss(set);
  for (int const member : Set{set}) {
    Set rest = set;
    std::erase(rest, member);
    if (!model.is_required(member) && model.loss(rest) <= loss) set = std::move(rest);
  }
  return set;
}

}  // namespace jarnevon::detail::portfolio
