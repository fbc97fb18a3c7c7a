#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/core/detail/sort.hpp>

#include "tools/evaluate/efficiency.hpp"
#include "tools/fit/held_out.hpp"

namespace jarnevon::detail {

/// How one way of choosing fared on each workload while that workload was held out.
struct SelectorResult {
  std::string_view name;
  Outcomes outcomes;

  std::string title() const {
    std::string words{name};
    std::ranges::replace(words, '_', ' ');
    return words;
  }

  std::vector<double> efficiencies() const {
    std::vector<double> values;
    for (auto const& outcome : outcomes) {
      if (outcome) values.push_back(outcome->efficiency);
    }
    return values;
  }

  /// Up to `count` workloads on which it lost anything, worst first.
  std::vector<std::size_t> worst(std::size_t count) const {
    std::vector<std::size_t> losses;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i] && outcomes[i]->efficiency < 1) losses.push_back(i);
    }
    sort_by_key(losses, [&](std::size_t i) { return outcomes[i]->efficiency; });
    losses.resize(std::min(count, losses.size()));
    return losses;
  }
};

struct Evaluation {
  std::size_t folds = 0;
  std::size_t declined = 0;    ///< Held-out workloads that were out of the classes' reach.
  std::size_t unmeasured = 0;  ///< Those on which the first choice had no row, so that a later one was judged.
  std::vector<SelectorResult> selectors;  ///< The heuristic, if there is one; single best; nearest neighbour; classes.

  SelectorResult const& classes() const { return selectors.back(); }
  SelectorResult const* heuristic() const { return selectors.front().name == "heuristic" ? selectors.data() : nullptr; }

  /// A sentence on what could be gained over the choice that is made without a table's classes.
  std::string headroom() const {
    double const base = summarise(selectors.front().efficiencies()).geomean;
    auto const speed_up = [&](double geomean) { return concat(format_fixed(geomean / base, 2), "x"); };
    return concat("Against the ", selectors.front().title(), ", the fastest candidates that were timed would run at ",
                  speed_up(1), " the speed and the classes at ", speed_up(summarise(classes().efficiencies()).geomean),
                  ".");
  }

  /// A sentence for each thing that a reader of the figures should know.
  std::vector<std::string> remarks() const {
    using std::to_string;
    std::vector<std::string> remarks;
    if (auto const skipped = classes().outcomes.size() - classes().efficiencies().size(); skipped > 0)
      remarks.push_back(concat("Workloads with fewer than two times do not count: ", to_string(skipped), "."));
    if (declined > 0)
      remarks.push_back(concat("The classes declined ", to_string(declined), " as too far from the rest."));
    if (unmeasured > 0) {
      remarks.push_back(concat("On ", to_string(unmeasured),
                               " their first choice was never measured, so the next one that was is judged."));
    }
    return remarks;
  }
};

/// How many of the worst workloads, and of those to measure next, are shown.
inline constexpr std::size_t listed_workloads = 5;

inline std::string_view chosen_id(Timings const& timings, Outcome const& outcome) {
  return outcome.candidate == no_candidate ? "none that was measured" : (*timings.operation)[outcome.candidate].id;
}

/// Why no choice can be tested on these timings; empty if one can.
std::string why_untested(Timings const& timings);

/// Cross-validates the selectors, unless `why_untested` objects. `starting` hears of each fold.
Evaluation cross_validate(FitSource const& source, std::size_t folds,
                          std::function<void(std::size_t fold)> const& starting = {});

}  // namespace jarnevon::detail
