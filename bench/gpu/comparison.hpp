#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <jarnevon/tune/detail/race.hpp>

#include "program/operations.hpp"

namespace bench {

namespace jv = jarnevon;

/// One shape's contestants, in microseconds.
struct Comparison {
  std::string_view tuned_id = {};
  double heuristic_us = 0;                ///< The scorers' choice among our kernels.
  double tuned_us = 0;                    ///< The tuner's.
  std::optional<double> vendor_us = {};   ///< If there is a library.
  std::optional<double> allowed_us = {};  ///< The tuner's choice among all, if the library is one of the candidates.
};

struct Contestant {
  jv::detail::Trial* trial;
  int candidate;

  friend bool operator==(Contestant const&, Contestant const&) = default;
};

/// Each contestant's median over rounds in which all take turns. The tuner's own times would flatter its winner, which
/// it picked partly for its luck.
inline std::vector<double> side_by_side(std::span<Contestant const> contestants) {
  constexpr std::size_t rounds = 7;
  constexpr int warm_up_launches = 64;  // A baseline plans once for each rotating copy of its inputs.
  constexpr double sample_us = 2000;
  std::vector<int> launches;
  for (auto const& [trial, candidate] : contestants) {
    double const first_us = trial->time_us(candidate, 1);
    if (trial != contestants.front().trial) trial->time_us(candidate, warm_up_launches);
    double const warm_us = std::min(first_us, trial->time_us(candidate, 1));
    launches.push_back(static_cast<int>(std::clamp(sample_us / warm_us, 1.0, 100.0)));
  }
  std::vector<std::vector<double>> samples(contestants.size());
  for (std::size_t turn = 0; turn < rounds * contestants.size(); ++turn) {
    auto const i = turn % contestants.size();
    samples[i].push_back(contestants[i].trial->time_us(contestants[i].candidate, launches[i]));
  }
  std::vector<double> medians;
  for (auto& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[rounds / 2]);
  }
  return medians;
}

/// `by_score` and `measured` are the same candidates, each list best first. `baseline` is a library that is no
/// candidate. The result is empty if no kernel of ours gave the right answer.
inline std::optional<Comparison> compare(jv::detail::OperationInfo const& operation, jv::detail::Trial& trial,
                                         std::vector<int> by_score, std::span<jv::detail::Measurement const> measured,
                                         jv::detail::Trial* baseline) {
  std::vector<int> by_time;
  for (auto const& result : measured) {
    if (result.status == jv::detail::RowStatus::ok) {
      by_time.push_back(result.candidate);
    } else {
      std::erase(by_score, result.candidate);
    }
  }
  auto const is_vendors = [&](int candidate) { return jv::builtin::is_vendor_library(operation[candidate].id); };
  auto const tuned = std::find_if_not(by_time.begin(), by_time.end(), is_vendors);
  if (tuned == by_time.end()) return {};
  auto const vendor = std::find_if(by_time.begin(), by_time.end(), is_vendors);

  // A candidate that has two roles runs once, so that noise cannot set it against itself.
  std::vector<Contestant> contestants;
  auto const enter = [&](Contestant const& contestant) {
    auto const at =
        static_cast<std::size_t>(std::find(contestants.begin(), contestants.end(), contestant) - contestants.begin());
    if (at == contestants.size()) contestants.push_back(contestant);
    return at;
  };
  auto const heuristic_at = enter({&trial, *std::find_if_not(by_score.begin(), by_score.end(), is_vendors)});
  auto const tuned_at = enter({&trial, *tuned});
  std::optional<std::size_t> vendor_at;
  if (vendor != by_time.end()) {
    vendor_at = enter({&trial, *vendor});
  } else if (baseline != nullptr) {
    vendor_at = enter({baseline, 0});
  }

  auto const times = side_by_side(contestants);
  Comparison comparison{operation[*tuned].id, times[heuristic_at], times[tuned_at]};
  if (vendor_at) comparison.vendor_us = times[*vendor_at];
  if (vendor != by_time.end()) comparison.allowed_us = times[vendor == by_time.begin() ? *vendor_at : tuned_at];
  return comparison;
}

/// Ratios of speed, so higher is better. Each is empty if no shape has both its sides.
struct Summary {
  std::optional<double> tuned_to_vendor = {};     ///< A geometric mean.
  std::optional<double> heuristic_to_tuned = {};  ///< A geometric mean.
  std::optional<double> worst_allowed_to_vendor = {};
};

inline Summary summarise(std::span<Comparison const> comparisons) {
  auto const geomean = [](std::vector<double> const& ratios) -> std::optional<double> {
    if (ratios.empty()) return {};
    double logs = 0;
    for (double const ratio : ratios) logs += std::log(ratio);
    return std::exp(logs / static_cast<double>(ratios.size()));
  };
  std::vector<double> tuned;
  std::vector<double> heuristic;
  std::optional<double> worst;
  for (auto const& shape : comparisons) {
    heuristic.push_back(shape.tuned_us / shape.heuristic_us);
    if (shape.vendor_us) tuned.push_back(*shape.vendor_us / shape.tuned_us);
    if (shape.allowed_us) worst = std::min(worst.value_or(HUGE_VAL), *shape.vendor_us / *shape.allowed_us);
  }
  return {geomean(tuned), geomean(heuristic), worst};
}

}  // namespace bench
