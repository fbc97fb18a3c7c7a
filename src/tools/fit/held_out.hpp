#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/fit/folds.hpp"
#include "tools/fit/trained_classes.hpp"

namespace jarnevon::detail {

/// For each workload, the level of its slowdown; nothing where it was not tested.
using Slowdowns = std::vector<std::optional<std::int32_t>>;

inline std::int32_t slowdown_with(Timings const& timings, std::size_t workload, std::span<int const> order) {
  return level_of(1 / outcome_of(timings, workload, order).efficiency) - level_of(1);
}

/// How classes that are fitted without a workload, and to one in `thinning` of the others, fare on it. With few
/// workloads the smooth model that they imitate stands in for them, as it takes a fraction of the time.
inline Slowdowns held_out_slowdowns(Timings const& timings, StartingPoint const* start, std::size_t thinning = 1) {
  constexpr std::size_t enough_tested = 3000;  // Further folds would not change the estimates.
  Slowdowns slowdowns(timings.size());
  auto const folds = timings.size() > 1 ? std::min(default_folds, timings.size()) : 0;
  for (std::size_t index = 0, tested = 0; index < folds && tested < enough_tested; ++index) {
    auto const fold = make_fold(timings, index, folds);
    auto const training = spread_evenly(fold.training, (fold.training.size() + thinning - 1) / thinning);
    std::optional<TrainedClasses> classes;
    std::optional<SmoothModel> smooth;
    if (training.size() >= enough_workloads) {
      classes.emplace(timings, training);
    } else {
      smooth.emplace(timings, training, candidates_to_rank(timings, training, start), start, 24);
    }
    tested += fold.held_out.size();
    for (auto const workload : fold.held_out) {
      if (timings.measured(workload) < 2) continue;  // One time alone cannot show a loss.
      auto const words = timings.words(workload);
      auto const verdict = classes ? classes->rank(words) : TrainedClasses::Verdict{smooth->rank(words)};
      if (verdict) slowdowns[workload] = slowdown_with(timings, workload, verdict->order);
    }
  }
  return slowdowns;
}

/// On the workloads that `tested` has, or on all if it has none.
inline Slowdowns scorer_slowdowns(Timings const& timings, Device const& device, Slowdowns const& tested) {
  bool const on_all = std::ranges::none_of(tested, [](auto const& slowdown) { return slowdown.has_value(); });
  Slowdowns slowdowns(timings.size());
  for (std::size_t workload = 0; workload < timings.size(); ++workload) {
    if (!on_all && !tested[workload]) continue;
    slowdowns[workload] =
        slowdown_with(timings, workload, candidates_by_score(*timings.operation, {timings.call(workload), device}));
  }
  return slowdowns;
}

/// Whether `own` is better than `rival` by more than chance would make it.
inline bool clearly_beats(Slowdowns const& own, Slowdowns const& rival) {
  std::int64_t count = 0;
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  for (std::size_t workload = 0; workload < own.size(); ++workload) {
    if (!own[workload]) continue;
    std::int64_t const gain = std::clamp(*rival[workload] - *own[workload], -worst_slowdown, worst_slowdown);
    ++count;
    sum += gain;
    squares += gain * gain;
  }
  // The mean gain is above its standard error, and above what a few lucky workloads could give.
  constexpr std::int64_t luck = octave / 2;
  return sum > luck && sum * sum > squares - sum * sum / count;
}

}  // namespace jarnevon::detail
