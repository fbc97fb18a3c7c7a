#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/evaluate/learning_curve.hpp"
#include "tools/report/panels.hpp"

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
                      "Of classes from that many shapes, on others that were held out.",
                      chart.html() + html_table({"tuned shapes", "efficiency"}, rows));
}

/// When a search found a row: its data has "after 12.5s". Earlier releases only numbered the rows.
inline std::optional<double> seconds_of(Row const& row) {
  constexpr std::string_view after = "after ";
  auto const at = row.data.find(after);
  if (at == std::string_view::npos) return std::nullopt;
  auto rest = row.data.substr(at + after.size());
  return parse_number<double>(take_until(rest, 's'));
}

/// After each candidate in turn, how near the candidates so far come to the best of all. `arrivals` says when each was
/// first timed. A workload for which they have no time yet counts with its slowest.
inline std::vector<Point> search_progress(Timings const& timings, std::map<int, double> const& arrivals) {
  std::map<double, double> gains;  // By arrival, in the logarithm of a time.
  for (std::size_t workload = 0; workload < timings.size(); ++workload) {
    std::vector<std::pair<double, double>> found;
    for (auto const& [candidate, time] : timings.entries[workload]) {
      auto const arrival = arrivals.find(candidate);
      if (Timings::is_time(time)) found.emplace_back(arrival == arrivals.end() ? 0 : arrival->second, time);
    }
    sort_by(found, std::less{});
    double best = timings.slowest(workload);
    for (auto const& [arrival, time] : found) {
      gains[arrival] += std::log(best / std::min(best, time));
      best = std::min(best, time);
    }
  }
  double missing = 0;
  for (auto const& gain : gains) missing += gain.second;
  std::vector<Point> line;
  for (auto const& [arrival, gain] : gains) {
    if (!line.empty()) line.push_back({arrival, line.back().y});
    missing -= gain;
    line.push_back({arrival, std::exp(-std::max(missing, 0.0) / static_cast<double>(timings.size()))});
  }
  return line;
}

inline Html search_panel(Timings const& timings, std::span<Row const> rows) {
  bool const has_clock =
      std::ranges::any_of(rows, [](Row const& row) { return has_time(row.status) && seconds_of(row); });
  std::map<int, double> arrivals;
  double end = 0;
  for (auto const& row : rows) {
    double const when = has_clock ? seconds_of(row).value_or(0) : row.evaluation();
    if (!has_time(row.status) || !(when > 0 && std::isfinite(when))) continue;
    auto& first = arrivals.try_emplace(timings.operation->find(row.candidate), when).first->second;
    first = std::min(first, when);
    end = std::max(end, when);
  }
  if (arrivals.empty() || !timings.has_rivals()) return {};
  auto line = search_progress(timings, arrivals);
  line.push_back({end, 1});
  Chart chart{linear_axis(has_clock ? "seconds of tuning" : "evaluations", 0, end),
              linear_axis("share of the final speed", std::clamp(line.front().y, 0.5, 0.95), 1)};
  chart.add_line(line, 0);
  return report_panel(has_clock ? "Progress against time" : "Progress against evaluations",
                      "The speed of the best configurations found so far, over that of the best found in the end, as a "
                      "geometric mean over the shapes. A line that still rises near its end would gain from more time.",
                      chart.html());
}

}  // namespace jarnevon::detail
