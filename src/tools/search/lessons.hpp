#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/search/model.hpp"
#include "tools/search/posterior.hpp"

namespace jarnevon::tools {

/// Each point's speed in a lesson, as a share of the best one's. Where the lesson has no time, a Gaussian process
/// through those that it has gives one.
inline Covariance::Column efficiencies_of(Lesson const& lesson, Covariance covariance) {
  constexpr std::size_t most_observations = 96;
  constexpr std::size_t points_at_a_time = 16384;
  std::vector<std::size_t> known;
  for (std::size_t point = 0; point < lesson.size(); ++point) {
    if (lesson[point] > 0) known.push_back(point);
  }
  detail::sort_by_key(known, [&](std::size_t point) { return lesson[point]; });
  auto const efficiency = [&, best = lesson[known.front()]](std::size_t point) {
    return static_cast<float>(best / lesson[point]);
  };

  Covariance::Column all = Covariance::Column::Zero(static_cast<Eigen::Index>(lesson.size()));
  if (known.size() < lesson.size()) {
    // The best ones, and others from evenly spaced ranks.
    std::vector<std::size_t> seen;
    for (std::size_t at = 0; at < known.size();
         at += at < most_observations / 3 ? 1 : 1 + known.size() * 3 / 2 / most_observations)
      seen.push_back(known[at]);
    Eigen::VectorXf values(std::ssize(seen));
    for (Eigen::Index at = 0; at < values.size(); ++at) values[at] = efficiency(seen[at]);
    // A search tries mostly good points, so the untried ones are taken to be like its worse ones.
    float const base = efficiency(known[known.size() * 3 / 4]);
    values.array() -= base;
    covariance.fit(seen, values);
    for (std::size_t first = 0; first < lesson.size(); first += points_at_a_time) {
      auto const count = std::min(points_at_a_time, lesson.size() - first);
      auto part = seen;
      part.resize(seen.size() + count);
      std::iota(part.begin() + values.size(), part.end(), first);
      Posterior posterior{covariance.among(part), std::ssize(part), values.size()};
      while (!posterior.is_full()) posterior.observe(posterior.observations());
      auto const size = static_cast<Eigen::Index>(count);
      all.segment(static_cast<Eigen::Index>(first), size) =
          (posterior.means(posterior.surprises_of(values)).col(0).tail(size).array() + base).max(0).min(0.95F);
    }
  }
  for (auto const point : known) all[static_cast<Eigen::Index>(point)] = efficiency(point);
  return all;
}

/// From -1 to 1, with the median at 0. Differences among hopeless points do not matter.
inline Covariance::Column merits_of(Covariance::Column const& efficiencies) {
  std::vector<float> sorted{efficiencies.begin(), efficiencies.end()};
  auto const middle = sorted.begin() + std::ssize(sorted) / 2;
  std::nth_element(sorted.begin(), middle, sorted.end());
  return ((efficiencies - *middle) / std::max(1 - *middle, 1e-3F)).max(-1);
}

/// How much each point would add to those that were `taken`: first the best overall, and then the one that most helps
/// the lessons that are served worst.
inline Covariance::Column help_of(std::span<Covariance::Column const> efficiencies,
                                  std::span<std::size_t const> taken) {
  Covariance::Column logs = Covariance::Column::Zero(efficiencies.front().size());
  Covariance::Column gains = logs;
  for (auto const& lesson : efficiencies) {
    logs += lesson.max(0.01F).log();
    float reached = taken.empty() ? 1 : 0;
    for (auto const point : taken) reached = std::max(reached, lesson[static_cast<Eigen::Index>(point)]);
    gains += (lesson - reached).max(0);
  }
  return gains + 1e-3F * (logs / static_cast<float>(efficiencies.size())).exp();
}

}  // namespace jarnevon::tools
