#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/core/detail/sort.hpp>

#include "tools/fit/slowdowns.hpp"

// Cross-validation: which workloads are held out, and what a ranking achieves on one of them.
namespace jarnevon::detail {

inline constexpr std::size_t default_folds = 5;

struct Fold {
  std::vector<std::size_t> training;
  std::vector<std::size_t> held_out;
};

/// Deals the workloads into `count` parts of equal size, by the hash of their spelling, and holds out part `index`.
inline Fold make_fold(Timings const& timings, std::size_t index, std::size_t count) {
  std::vector<std::pair<std::uint64_t, std::size_t>> dealt;
  for (std::size_t i = 0; i < timings.size(); ++i) dealt.emplace_back(scramble(hash_text(timings.workloads[i])), i);
  sort_by(dealt, std::less{});
  Fold fold;
  for (std::size_t i = 0; i < dealt.size(); ++i) {
    (i % count == index ? fold.held_out : fold.training).push_back(dealt[i].second);
  }
  return fold;
}

/// What a ranking achieves on a workload.
struct Outcome {
  int candidate = no_candidate;
  double efficiency = 1;
  bool is_first_choice = true;  ///< Otherwise it stands in for better-ranked ones that were not measured.
  bool by_classes = false;
};

/// For each workload of a `Timings`; nothing where it was not tested.
using Outcomes = std::vector<std::optional<Outcome>>;

/// The first candidate of `order` that was tried on the workload counts. One that failed, or none at all, is charged
/// the workload's slowest time.
inline Outcome outcome_of(Timings const& timings, std::size_t workload, std::span<int const> order) {
  auto const first = std::ranges::find_if(order, [&](int one) { return timings.time(workload, one) != Timings::gap; });
  int const candidate = first == order.end() ? no_candidate : *first;
  double const time = timings.time(workload, candidate);
  return {candidate, timings.best(workload) / (Timings::is_time(time) ? time : timings.slowest(workload)),
          first == order.begin()};
}

inline std::int32_t slowdown_of(Outcome const& outcome) { return level_of(1 / outcome.efficiency) - level_of(1); }

/// The geometric mean; nothing if nothing was tested.
inline std::optional<double> mean_efficiency(Outcomes const& outcomes) {
  double logs = 0;
  double count = 0;
  for (auto const& outcome : outcomes) {
    logs += outcome ? std::log(outcome->efficiency) : 0;
    count += outcome ? 1 : 0;
  }
  return count == 0 ? std::nullopt : std::optional{std::exp(logs / count)};
}

}  // namespace jarnevon::detail
