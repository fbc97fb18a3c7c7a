#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/classes/features.hpp>

// The part of the shape space in which the classes answer.
namespace jarnevon::detail {

/// The octave of each number of one workload.
using OctavePoint = std::vector<std::size_t>;

/// The classes reach this many octaves past what was measured, or a quarter of a number's measured range if that is
/// more.
inline constexpr std::size_t least_reach = 3;
inline constexpr std::size_t most_reach_of_few = 8;
inline constexpr std::size_t octave_of_one = octave_of(level_of(1));

/// What decides where the classes do not. One order for all shapes is a poor guess, so the classes go further then.
enum class Fallback : std::uint8_t { scorer, overall_order };

inline std::size_t reach_of(std::vector<OctavePoint> const& points, std::size_t number, Fallback fallback) {
  std::size_t low = octave_count;
  std::size_t high = 0;
  for (auto const& point : points) {
    if (point[number] <= octave_of(0)) continue;  // Zero and absent hints are a world of their own.
    low = std::min(low, point[number]);
    high = std::max(high, point[number]);
  }
  // Few points say little of where the workloads end.
  auto const percent = std::max<std::size_t>(25, 7000 / (points.size() + 30));
  auto const range = high > low ? high - low : 0;
  return std::max({least_reach, fallback == Fallback::scorer ? range / 4 : range,
                   std::min(range * percent / 100, most_reach_of_few)});
}

/// For a number that goes above 1, all from 0 to 1 is a single step. Moves such values to 1, and tells whether it did
/// so.
inline bool join_zero_to_one(std::vector<OctavePoint>& points, std::size_t number) {
  if (std::ranges::none_of(points, [&](auto const& point) { return point[number] > octave_of_one; })) return false;
  for (auto& point : points) {
    if (point[number] >= octave_of(0)) point[number] = std::max(point[number], octave_of_one);
  }
  return true;
}

/// Some measured workloads, and the best place to cut their bounding box in two.
struct Box {
  std::vector<OctavePoint> points;
  std::size_t cut_number = 0;
  std::size_t cut_after = 0;
  std::size_t looseness = 0;  ///< Zero if the box is a single point.

  Box(std::vector<OctavePoint> members, std::vector<std::size_t> const& reach) : points(std::move(members)) {
    for (std::size_t number = 0; number < reach.size(); ++number) {
      std::vector<std::size_t> octaves;
      for (auto const& point : points) octaves.push_back(point[number]);
      std::ranges::sort(octaves);
      for (std::size_t i = 1; i < octaves.size(); ++i) {
        auto const gap = octaves[i] - octaves[i - 1];
        // A wide gap comes first, then the middle of a long side.
        auto const shorter_side = std::min(octaves[i] - octaves.front(), octaves.back() - octaves[i - 1]);
        auto const worth = gap == 0 ? 0 : (2 * gap + shorter_side) * octave_count / reach[number];
        if (worth > looseness) std::tie(looseness, cut_number, cut_after) = std::tuple{worth, number, octaves[i - 1]};
      }
    }
  }
};

/// Cuts the loosest box in two, until there are 64 or no gap is worth it.
inline std::vector<Box> cover_with_boxes(std::vector<OctavePoint> points, std::vector<std::size_t> const& reach) {
  constexpr std::size_t max_boxes = 64;
  constexpr std::size_t points_for_a_box = 16;
  auto const few_boxes = 1 + points.size() / points_for_a_box;
  sort_by(points, std::less{});
  points.erase(std::unique(points.begin(), points.end()), points.end());
  std::vector<Box> boxes{Box{std::move(points), reach}};
  while (boxes.size() < max_boxes) {
    auto& loosest = *std::ranges::max_element(boxes, {}, &Box::looseness);
    // Among few points a gap is chance, unless it is twice the reach.
    if (loosest.looseness == 0 || (boxes.size() >= few_boxes && loosest.looseness < 4 * octave_count)) break;
    std::vector<OctavePoint> below;
    std::vector<OctavePoint> above;
    for (auto& point : loosest.points) {
      (point[loosest.cut_number] <= loosest.cut_after ? below : above).push_back(std::move(point));
    }
    loosest = Box{std::move(below), reach};
    boxes.emplace_back(std::move(above), reach);
  }
  return boxes;
}

/// The boxes around `points`, as `ClassInputs::reach` holds them.
inline std::vector<std::uint64_t> fit_reach(std::vector<OctavePoint> points, Fallback fallback) {
  std::vector<std::size_t> reach(points.front().size());
  for (std::size_t number = 0; number < reach.size(); ++number) reach[number] = reach_of(points, number, fallback);

  std::vector<bool> is_joined;
  for (std::size_t number = 0; number < reach.size(); ++number) is_joined.push_back(join_zero_to_one(points, number));

  auto const boxes = cover_with_boxes(std::move(points), reach);
  std::vector<std::uint64_t> masks(reach.size() * octave_count);
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    for (std::size_t number = 0; number < reach.size(); ++number) {
      auto const [low, high] =
          std::ranges::minmax(boxes[box].points, {}, [&](auto const& point) { return point[number]; });
      auto first = low[number] - std::min(low[number], reach[number]);
      if (is_joined[number] && first <= octave_of_one) first = std::min(first, octave_of(0));
      auto const last = std::min(high[number] + reach[number], octave_count - 1);
      for (auto at = first; at <= last; ++at) {
        masks[number * octave_count + at] |= std::uint64_t{1} << box;
      }
    }
  }
  return masks;
}

}  // namespace jarnevon::detail
