#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/search/model.hpp"

// What the model looks at. These limits bound the cost of a step, in any space and after any number of evaluations.
namespace jarnevon::tools {

inline bool has_result(SearchState::Tried const& tried) {
  return std::ranges::any_of(tried.times_us, [](double time) { return time != unknown_time; });
}

/// The places of the tried points, by their speed on the shape where it is greatest. Those that wait come first.
inline std::vector<std::size_t> best_first(SearchState const& state) {
  std::vector<double> speeds;
  for (auto const& tried : state.tried) {
    double speed = has_result(tried) ? 0 : failed_time;
    for (std::size_t shape = 0; shape < state.shapes.size(); ++shape) {
      double const time = tried.times_us[shape];
      if (time != unknown_time && time != failed_time) speed = std::max(speed, state.shapes[shape].to_beat_us / time);
    }
    speeds.push_back(speed);
  }
  std::vector<std::size_t> order(speeds.size());
  std::iota(order.begin(), order.end(), 0);
  detail::sort_by_key(order, [&](std::size_t place) { return -speeds[place]; });
  return order;
}

/// The best of `ranked`, and others from evenly spaced ranks, in the order in which they were tried.
inline std::vector<std::size_t> to_remember(std::span<std::size_t const> ranked) {
  constexpr std::size_t most = 512;
  std::vector<std::size_t> remembered;
  std::size_t const poor_step = 1 + ranked.size() / most * 2;
  for (std::size_t at = 0; at < ranked.size(); at += at < most / 2 ? 1 : poor_step) remembered.push_back(ranked[at]);
  detail::sort_by(remembered, std::less{});
  return remembered;
}

/// All of `untried` or, of too many, a random sample and those nearest to the best few.
inline std::vector<std::size_t> to_consider(std::vector<std::size_t> untried, Points const& points,
                                            SearchState const& state, std::span<std::size_t const> ranked,
                                            Random& random) {
  auto const most = std::min<std::size_t>(20'000, 400'000 / state.shapes.size());
  if (untried.size() <= most) return untried;
  std::vector<std::size_t> best;
  for (auto const place : ranked) {
    auto const& tried = state.tried[place];
    if (has_result(tried) && best.size() < 4 + state.shapes.size() / 8) best.push_back(tried.point);
  }
  random.shuffle(untried);
  std::vector<std::pair<int, std::size_t>> by_distance;
  for (auto const point : untried) {
    auto distance = by_distance.size() < most / 3 ? 0 : static_cast<int>(points.parameters.size());
    for (auto const other : best) distance = std::min(distance, points.distance(point, other));
    by_distance.emplace_back(distance, point);
  }
  detail::sort_by_key(by_distance, [](auto const& entry) { return entry.first; });
  untried.resize(most);
  for (std::size_t at = 0; at < most; ++at) untried[at] = by_distance[at].second;
  return untried;
}

}  // namespace jarnevon::tools
