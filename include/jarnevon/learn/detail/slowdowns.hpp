#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <jarnevon/learn/detail/timings.hpp>
#include <jarnevon/table/detail/class_forest.hpp>

namespace jarnevon::detail {

/// Some of the workloads of a `Timings`, by row.
using Subset = std::span<std::size_t const>;

inline std::vector<std::size_t> all_workloads(Timings const& timings) {
  std::vector<std::size_t> workloads(timings.size());
  std::iota(workloads.begin(), workloads.end(), std::size_t{0});
  return workloads;
}

/// A slowdown is the level of a time over the workload's best. Past this one, about 4.5 times, all are equally bad.
inline constexpr std::int32_t worst_slowdown = 13 * octave / 6;

/// What a candidate that was not measured is assumed to lose: 1.5 times.
inline constexpr std::int32_t assumed_slowdown = 7 * octave / 12;

inline std::vector<std::int32_t> slowdowns(Timings const& timings, std::size_t workload) {
  double const best = timings.best(workload);
  std::vector<std::int32_t> levels;
  levels.reserve(timings.candidates());
  for (double const time : timings.times(workload)) {
    levels.push_back(time == Timings::gap ? assumed_slowdown
                                          : std::min(level_of(time / best) - level_of(1), worst_slowdown));
  }
  return levels;
}

/// The candidates that ran on some of `workloads`, best first by geometric mean. One without a time for a workload is
/// charged a little more than its slowest.
inline std::vector<int> overall_order(Timings const& timings, Subset workloads) {
  std::vector<std::int64_t> gains(timings.candidates());
  for (auto const workload : workloads) {
    double const slowest = timings.slowest(workload);
    auto gain = gains.begin();
    for (double const time : timings.times(workload)) {
      *gain++ += Timings::is_time(time) ? std::int64_t{level_of(slowest / time) - level_of(1)} * octave + 1 : 0;
    }
  }
  std::vector<int> order;
  for (int candidate = 0; candidate < timings.operation->size(); ++candidate) {
    if (gains[candidate] != 0) order.push_back(candidate);
  }
  std::ranges::sort(order, {},
                    [&](int candidate) { return std::pair{-gains[candidate], (*timings.operation)[candidate].id}; });
  return order;
}

/// The candidates for the trees to rank, in overall order. Of more than `max_lanes`, it takes one at a time the one
/// that most helps where the earlier ones are slow.
inline std::vector<int> choose_lanes(Timings const& timings, Subset workloads) {
  auto order = overall_order(timings, workloads);
  if (order.size() <= max_lanes) return order;

  std::vector<std::vector<std::int32_t>> rows;
  for (auto const workload : workloads) rows.push_back(slowdowns(timings, workload));
  std::vector<std::int32_t> reached(rows.size(), worst_slowdown);
  std::vector<bool> chosen(timings.candidates());
  for (std::size_t lane = 0; lane < max_lanes; ++lane) {
    std::vector<std::int64_t> gains(timings.candidates());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (reached[row] == 0) continue;
      for (std::size_t i = 0; i < gains.size(); ++i) gains[i] += std::max(reached[row] - rows[row][i], 0);
    }
    int const next =
        std::ranges::max(order, {}, [&](int candidate) { return chosen[candidate] ? -1 : gains[candidate]; });
    chosen[next] = true;
    for (std::size_t row = 0; row < rows.size(); ++row) reached[row] = std::min(reached[row], rows[row][next]);
  }
  std::erase_if(order, [&](int candidate) { return !chosen[candidate]; });
  return order;
}

}  // namespace jarnevon::detail
