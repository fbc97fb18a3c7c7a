#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "tools/evaluate/learning_curve.hpp"
#include "tools/report/panels.hpp"
#include "tools/search/points.hpp"

// What more shapes and more evaluations have gained.
namespace jarnevon::detail {

inline Html learning_panel(std::span<CurvePoint const> curve) {
  if (curve.empty()) return {};
  std::vector<Point> line;
  std::vector<HtmlRow> rows;
  for (auto const& [shapes, efficiency] : curve) {
    line.push_back({std::log2(static_cast<double>(shapes)), efficiency});
    rows.push_back({std::to_string(shapes), format_fixed(efficiency, 3)});
  }
  Chart chart{octave_axis("tuned shapes", line.front().x, line.back().x),
              linear_axis("efficiency", std::min(std::ranges::min(line, {}, &Point::y).y, 0.95), 1)};
  chart.add_line(line, 0);
  for (auto const& point : line) chart.add_dot(point, 0, 3, format_fixed(point.y, 4));
  return report_panel("Efficiency by number of tuned shapes",
                      "Of classes from that many shapes, on a fifth that was held out.",
                      chart.html() + html_table({"tuned shapes", "efficiency"}, rows));
}

/// From the numbers that a search gave its rows.
inline Html search_panel(std::span<Row const> all_rows) {
  std::vector<std::vector<Point>> lines;
  Point corner{1, 1};
  for_each_problem(all_rows, [&](std::span<Row const> rows) {
    std::vector<Point> line;
    for (auto const& row : rows) {
      if (auto const number = row.evaluation(); number > 0 && has_time(row.status))
        line.push_back({static_cast<double>(number), row.time_us});
    }
    if (line.empty() || lines.size() == chart_colours.size()) return;
    std::ranges::sort(line, {}, &Point::x);
    for (std::size_t at = 1; at < line.size(); ++at) line[at].y = std::min(line[at].y, line[at - 1].y);
    for (auto& point : line) point.y = std::log2(point.y);
    corner.x = std::max(corner.x, line.back().x);
    lines.push_back(std::move(line));
  });
  if (lines.empty()) return {};
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (auto const& line : lines)
    std::tie(lowest, highest) = std::pair{std::min(lowest, line.back().y), std::max(highest, line.front().y)};
  Chart chart{linear_axis("evaluations", 0, corner.x), octave_axis("best time so far, us", lowest, highest)};
  for (std::size_t series = 0; series < lines.size(); ++series) chart.add_line(lines[series], series);
  return report_panel("Best time against evaluations",
                      "Each line is the search of one shape. One that still falls at its end would gain from more.",
                      chart.html());
}

/// A parameter matters as much as the best time suffers when it is held at its worst value.
inline Html parameter_panel(Timings const& timings) {
  std::vector<std::string_view> ids;
  for (auto const& candidate : timings.operation->candidates()) ids.push_back(candidate.id);
  struct Effect {
    std::string_view name;
    std::string_view best;
    std::string_view worst;
    double log_ratio;
  };
  std::vector<Effect> effects;
  for (auto const& parameter : tools::points_of(ids).parameters) {
    std::vector<double> sums(parameter.values.size());
    std::vector<double> counts(sums.size());
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      std::map<int, double> fastest;
      for (auto const& [candidate, time] : timings.entries[workload]) {
        auto& known = fastest.try_emplace(parameter.of_point[candidate], time).first->second;
        known = std::min(known, time);
      }
      double const best = timings.best(workload);
      for (auto const& [value, time] : fastest) {
        if (!Timings::is_time(time) || parameter.values[value].empty()) continue;
        sums[value] += std::log(time / best);
        ++counts[value];
      }
    }
    std::vector<std::pair<double, std::string_view>> losses;
    for (std::size_t value = 0; value < sums.size(); ++value) {
      if (counts[value] > 0) losses.emplace_back(sums[value] / counts[value], parameter.values[value]);
    }
    if (losses.size() < 2) continue;
    auto const [least, most] = std::ranges::minmax(losses);
    effects.push_back({parameter.name, least.second, most.second, most.first - least.first});
  }
  if (effects.size() < 2) return {};
  std::ranges::stable_sort(effects, std::greater{}, &Effect::log_ratio);
  std::vector<HtmlRow> rows;
  for (auto const& effect : effects)
    rows.push_back({effect.name, effect.best, effect.worst, format_fixed(std::exp(effect.log_ratio), 2) + "x"});
  return report_panel(
      "Which parameters matter",
      "How much slower the fastest configuration with a parameter's worst value is than the fastest with its best.",
      html_table({"parameter", "best value", "worst value", "slower by"}, rows));
}

}  // namespace jarnevon::detail
