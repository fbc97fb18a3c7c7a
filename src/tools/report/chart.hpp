#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tools/report/html.hpp"

namespace jarnevon::detail {

/// Okabe and Ito's colours, which stay apart under colour blindness. The last stands for "all others".
inline constexpr std::array<char const*, 8> chart_colours = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                             "#cc79a7", "#56b4e9", "#222222", "#b0b0b0"};

inline char const* chart_colour(std::size_t series) {
  return chart_colours[std::min(series, chart_colours.size() - 1)];
}

/// A label with the colour of its series.
inline Html legend_entry(std::size_t series, Html const& label) {
  return element("i", {{"style", concat("background:", chart_colour(series))}}, {}) + label;
}

struct Tick {
  double at = 0;
  std::string label;
};

struct ChartAxis {
  std::string title;
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks;

  double fraction(double value) const { return std::clamp((value - low) / (high - low), 0.0, 1.0); }
};

/// Ticks at round numbers, from at most `low` to at least `high`.
inline ChartAxis linear_axis(std::string title, double low, double high) {
  double const span = high > low ? high - low : 1;
  double const power = std::pow(10, std::floor(std::log10(span / 5)));
  double step = power;
  for (double const factor : {2, 5, 10}) step = span / step > 6 ? factor * power : step;
  auto const first = std::lround(std::floor(low / step));
  auto const last = std::max(first + 1, std::lround(std::ceil(high / step - 1e-9)));
  ChartAxis axis{std::move(title), static_cast<double>(first) * step, static_cast<double>(last) * step, {}};
  int const decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  for (auto i = first; i <= last; ++i) {
    double const at = static_cast<double>(i) * step;
    axis.ticks.push_back({at, format_fixed(at, decimals)});
  }
  return axis;
}

/// An axis whose values are base-2 logarithms, with ticks at powers of two.
inline ChartAxis octave_axis(std::string title, double low, double high) {
  auto const first = static_cast<int>(std::floor(low));
  auto const last = static_cast<int>(std::ceil(high));
  ChartAxis axis{std::move(title), first - 0.5, last + 0.5, {}};
  for (int power = first; power <= last; power += (last - first) / 7 + 1) {
    constexpr std::array suffixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    auto label = power < 0 ? concat("2^", std::to_string(power))
                           : concat(std::to_string(1 << power % 10), suffixes[std::min(power / 10, 6)]);
    axis.ticks.push_back({static_cast<double>(power), std::move(label)});
  }
  return axis;
}

struct Point {
  double x = 0;
  double y = 0;
};

/// Dots and lines over two axes, as inline SVG.
class Chart {
 public:
  Chart(ChartAxis x, ChartAxis y) : x_(std::move(x)), y_(std::move(y)) {}

  void add_dot(Point point, std::size_t series, double radius, Html const& tooltip) {
    marks_ += element("circle",
                      {{"cx", across(point.x)}, {"cy", down(point.y)}, {"r", radius}, {"fill", chart_colour(series)}},
                      element("title", tooltip));
  }

  void add_line(std::span<Point const> points, std::size_t series) {
    std::string path;
    std::string previous;
    for (auto const& point : points) {
      auto next = concat(format_fixed(across(point.x), 0), ",", format_fixed(down(point.y), 0), " ");
      if (next != previous) path += next;
      previous = std::move(next);
    }
    marks_ += element("polyline", {{"points", path}, {"stroke", chart_colour(series)}}, {});
  }

  Html html() const {
    Html frame;
    for (auto const& tick : x_.ticks) {
      frame += rule({across(tick.at), top}, {across(tick.at), bottom}) +
               label({across(tick.at), bottom + 16}, "middle", tick.label);
    }
    for (auto const& tick : y_.ticks) {
      frame +=
          rule({left, down(tick.at)}, {right, down(tick.at)}) + label({left - 6, down(tick.at) + 4}, "end", tick.label);
    }
    frame += label({(left + right) / 2, bottom + 36}, "middle", x_.title);
    frame += element("g", {{"transform", "rotate(-90)"}}, label({-(top + bottom) / 2, 12}, "middle", y_.title));
    return element(
        "svg", {{"viewBox", "0 0 520 310"}, {"role", "img"}, {"aria-label", concat(y_.title, " against ", x_.title)}},
        frame + marks_);
  }

 private:
  static constexpr double left = 64;
  static constexpr double right = 500;
  static constexpr double top = 10;
  static constexpr double bottom = 268;

  double across(double x) const { return left + x_.fraction(x) * (right - left); }
  double down(double y) const { return bottom - y_.fraction(y) * (bottom - top); }

  static Html rule(Point from, Point to) {
    return element("line", {{"x1", from.x}, {"y1", from.y}, {"x2", to.x}, {"y2", to.y}}, {});
  }
  static Html label(Point at, char const* anchor, Html const& text) {
    return element("text", {{"x", at.x}, {"y", at.y}, {"text-anchor", anchor}}, text);
  }

  ChartAxis x_;
  ChartAxis y_;
  Html marks_;
};

}  // namespace jarnevon::detail
