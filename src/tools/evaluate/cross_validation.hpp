#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/evaluate/efficiency.hpp"
#include "tools/evaluate/nearest.hpp"
#include "tools/fit/folds.hpp"
#include "tools/fit/starting_points.hpp"
#include "tools/fit/trained_classes.hpp"

namespace jarnevon::detail {

/// How one way of choosing fared on each workload while that workload was held out.
struct SelectorResult {
  std::string_view name;
  std::vector<Outcome> outcomes;

  std::string title() const {
    std::string words{name};
    std::ranges::replace(words, '_', ' ');
    return words;
  }

  std::vector<double> efficiencies() const {
    std::vector<double> values;
    for (auto const& outcome : outcomes) values.push_back(outcome.efficiency);
    return values;
  }

  /// Up to `count` workloads on which it lost anything, worst first.
  std::vector<std::size_t> worst(std::size_t count) const {
    std::vector<std::size_t> losses;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].efficiency < 1) losses.push_back(i);
    }
    std::ranges::stable_sort(losses, {}, [&](std::size_t i) { return outcomes[i].efficiency; });
    losses.resize(std::min(count, losses.size()));
    return losses;
  }
};

struct Evaluation {
  std::size_t folds = 0;
  std::size_t declined = 0;               ///< Held-out workloads that were out of the classes' reach.
  std::vector<SelectorResult> selectors;  ///< The heuristic, if there is one; single best; nearest neighbour; classes.

  SelectorResult const& classes() const { return selectors.back(); }
  SelectorResult const* heuristic() const { return selectors.front().name == "heuristic" ? selectors.data() : nullptr; }

  /// A sentence on what could be gained over the choice that is made without a table's classes.
  std::string headroom() const {
    double const base = summarise(selectors.front().efficiencies()).geomean;
    auto const speed_up = [&](double geomean) { return concat(format_fixed(geomean / base, 2), "x"); };
    return concat("Against the ", selectors.front().title(), ", the best choices would run at ", speed_up(1),
                  " the speed and the classes at ", speed_up(summarise(classes().efficiencies()).geomean), ".");
  }
};

/// How many of the worst workloads, and of those to measure next, are shown.
inline constexpr std::size_t listed_workloads = 5;

inline std::string_view chosen_id(Timings const& timings, Outcome const& outcome) {
  return outcome.candidate == no_candidate ? "none that was measured" : (*timings.operation)[outcome.candidate].id;
}

/// Cross-validates the selectors on `timings`, which must have two workloads or more. `starting` hears of each fold.
inline Evaluation cross_validate(Timings const& timings, std::size_t folds,
                                 std::function<void(std::size_t fold)> const& starting = {}) {
  auto const device = find_device(timings.group.device);
  bool const has_heuristic = !timings.operation->imported && device;
  Evaluation evaluation{.folds = std::min(folds, timings.size()), .selectors = {}};
  for (std::string_view const name : {"heuristic", "single_best", "nearest_neighbour", "classes"}) {
    if (has_heuristic || name != "heuristic") {
      evaluation.selectors.push_back({name, std::vector<Outcome>(timings.size())});
    }
  }
  Neighbours const neighbours{timings};
  auto const start = start_for(timings, device, nullptr);
  for (std::size_t index = 0; index < evaluation.folds; ++index) {
    if (starting) starting(index);
    auto const fold = make_fold(timings, index, evaluation.folds);
    auto const overall = overall_order(timings, fold.training);
    TrainedClasses const classes{timings, fold.training, start ? &*start : nullptr};
    NearestSearch const search{neighbours, fold.training};
    std::vector<std::size_t> overall_place(timings.candidates(), overall.size());
    for (std::size_t place = 0; place < overall.size(); ++place) overall_place[overall[place]] = place;
    for (auto const workload : fold.held_out) {
      // As in look-up, what a selector leaves unranked follows in the order of the last tier.
      std::vector<int> best_overall;
      for (auto const& entry : timings.entries[workload]) {
        auto const best_place = best_overall.empty() ? overall.size() : overall_place[best_overall.front()];
        if (overall_place[entry.candidate] < best_place) best_overall = {entry.candidate};
      }
      auto const last_tier =
          has_heuristic ? candidates_by_score(*timings.operation, {timings.call(workload), *device}) : best_overall;
      auto selector = evaluation.selectors.begin();
      auto const record = [&](std::vector<int> order) {
        order.insert(order.end(), last_tier.begin(), last_tier.end());
        (selector++)->outcomes[workload] = outcome_of(timings, workload, order);
      };
      if (has_heuristic) record({});
      record(best_overall);
      record(fastest_first(timings, search.nearest(workload)));
      auto const verdict = classes.rank(timings.words(workload));
      record(verdict ? verdict->order : std::vector<int>{});
      evaluation.declined += verdict ? 0 : 1;
    }
  }
  return evaluation;
}

}  // namespace jarnevon::detail
