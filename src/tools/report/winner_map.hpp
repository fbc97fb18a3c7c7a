#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/evaluate/next_shapes.hpp"
#include "tools/fit/folds.hpp"
#include "tools/report/chart.hpp"

// Who wins where: each workload as a dot in its winner's colour.
namespace jarnevon::detail {

/// The winners, from the most wins to the fewest. A winner's place in that order is its series in the charts.
struct Winners {
  std::vector<int> candidates;
  std::vector<std::size_t> wins;    ///< By candidate.
  std::vector<std::size_t> series;  ///< By workload.

  explicit Winners(Timings const& timings) : wins(timings.candidates()) {
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      if (int const winner = timings.winner(workload); wins[winner]++ == 0) candidates.push_back(winner);
    }
    sort_by(candidates, [&](int one, int other) { return wins[one] > wins[other]; });
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      series.push_back(std::ranges::find(candidates, timings.winner(workload)) - candidates.begin());
    }
  }
};

/// An axis, and where each workload lies on it.
struct Dimension {
  ChartAxis axis;
  std::vector<double> places;
};

/// Values that have no logarithm stand one octave below the others, at a tick of their own.
inline Dimension logarithmic_dimension(std::string title, std::vector<double> values, std::string rest) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (double& value : values) {
    value = value > 0 && std::isfinite(value) ? std::log2(value) : -HUGE_VAL;
    if (value != -HUGE_VAL) std::tie(low, high) = std::pair{std::min(low, value), std::max(high, value)};
  }
  auto axis = low <= high ? octave_axis(std::move(title), low, high) : octave_axis(std::move(title), 0, 0);
  if (std::ranges::count(values, -HUGE_VAL) != 0) {
    double const apart = std::max(1.0, (axis.high - axis.low) / 9);
    axis.low -= apart;
    axis.ticks.push_back({axis.low + 0.5, std::move(rest)});
    std::ranges::replace(values, -HUGE_VAL, axis.low + 0.5);
  }
  return {std::move(axis), std::move(values)};
}

/// The numeric fields that vary, and the best time if there are not two of them.
inline std::vector<Dimension> dimensions_of(Timings const& timings) {
  std::vector<Dimension> dimensions;
  for (std::size_t i = 0; i < timings.operation->fields.size(); ++i) {
    auto const& field = timings.operation->fields[i];
    if (!field.is_number()) continue;
    std::vector<double> values;
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      Word const word = timings.words(workload)[i];
      values.push_back(field.kind == FieldKind::integer ? static_cast<double>(word) : real_of(word));
    }
    if (std::ranges::min(values) == std::ranges::max(values)) continue;
    dimensions.push_back(
        logarithmic_dimension(std::string{field.name}, std::move(values), field.is_hint ? "none" : "\u2264 0"));
  }
  if (dimensions.size() < 2 && timings.untimed.empty()) {
    std::vector<double> times;
    for (std::size_t workload = 0; workload < timings.size(); ++workload) times.push_back(timings.best(workload));
    dimensions.push_back(logarithmic_dimension("best time, \u00b5s", std::move(times), ""));
  }
  return dimensions;
}

/// How many workloads have the most common winner of their cell, in a coarse grid over two dimensions.
inline std::size_t separation(Dimension const& x, Dimension const& y, Winners const& winners) {
  constexpr double cells = 8;
  std::map<std::pair<int, int>, std::map<std::size_t, std::size_t>> grid;
  for (std::size_t i = 0; i < winners.series.size(); ++i) {
    ++grid[{static_cast<int>(x.axis.fraction(x.places[i]) * cells),
            static_cast<int>(y.axis.fraction(y.places[i]) * cells)}][winners.series[i]];
  }
  std::size_t total = 0;
  for (auto const& cell : grid) {
    std::size_t most = 0;
    for (auto const& count : cell.second) most = std::max(most, count.second);
    total += most;
  }
  return total;
}

inline Html winner_chart(Timings const& timings, Dimension const& x, Dimension const& y, Winners const& winners) {
  constexpr std::size_t most_dots = 2500;
  Chart chart{x.axis, y.axis};
  // In the order of a fold, which is unrelated to shape, so that no winner is always drawn on top.
  for (auto const i : make_fold(timings, 0, (timings.size() + most_dots - 1) / most_dots).held_out) {
    chart.add_dot({x.places[i], y.places[i]}, winners.series[i], timings.size() > 400 ? 2.2 : 4,
                  concat(timings.workloads[i], ": ", (*timings.operation)[timings.winner(i)].id));
  }
  return chart.html();
}

inline Html winner_legend(Timings const& timings, Winners const& winners) {
  Html legend;
  auto const add = [&](std::size_t series, std::string_view name, std::size_t wins) {
    auto const share = format_percent(static_cast<double>(wins) / static_cast<double>(timings.size()));
    legend += element("li", legend_entry(series, concat(share, " ", name)));
  };
  auto const count = winners.candidates.size();
  auto const named = count > chart_colours.size() ? chart_colours.size() - 1 : count;
  std::size_t others = timings.size();
  for (std::size_t series = 0; series < named; ++series) {
    int const candidate = winners.candidates[series];
    add(series, (*timings.operation)[candidate].id, winners.wins[candidate]);
    others -= winners.wins[candidate];
  }
  if (others != 0) add(named, concat(std::to_string(count - named), " others"), others);
  return element("ul", legend);
}

/// The view of the shape space that best separates the winners, a second one by other fields if there are any, and the
/// legend.
inline Html winner_map(Timings const& timings) {
  struct View {
    std::size_t x;
    std::size_t y;
    std::size_t separation;
  };
  Winners const winners{timings};
  auto dimensions = dimensions_of(timings);
  if (dimensions.size() == 1) dimensions.push_back({{"", 0, 1, {}}, std::vector(timings.size(), 0.5)});
  std::vector<View> views;
  for (std::size_t x = 0; x < dimensions.size(); ++x) {
    for (auto y = x + 1; y < dimensions.size(); ++y) {
      views.push_back({x, y, separation(dimensions[x], dimensions[y], winners)});
    }
  }
  auto const draw = [&](View const& view) {
    return winner_chart(timings, dimensions[view.x], dimensions[view.y], winners);
  };
  if (views.empty()) return winner_legend(timings, winners);
  auto const first = std::ranges::max(views, {}, &View::separation);
  auto const novelty = [&](View const& view) {
    auto const is_new = [&](std::size_t dimension) { return dimension != first.x && dimension != first.y ? 1 : 0; };
    return std::pair{is_new(view.x) + is_new(view.y), view.separation};
  };
  return draw(first) + (views.size() > 1 ? draw(std::ranges::max(views, {}, novelty)) : Html{}) +
         winner_legend(timings, winners);
}

}  // namespace jarnevon::detail
