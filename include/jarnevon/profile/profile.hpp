#pragma once

#include <algorithm>
#include <cstdint>
#include <jarnevon/core/detail/sort.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon {

/// Where a profile's weights come from. When two merge, the later flavour in this list describes the result.
enum class ProfileFlavour : std::uint8_t {
  counted,         ///< Exact calls.
  imported,        ///< Calls from another tool's log.
  sampled,         ///< Estimated calls.
  measured_time,   ///< Calls times the measured nanoseconds.
  predicted_time,  ///< Calls times nanoseconds, some or all from the cost model.
};

/// How often an application met each distinct problem.
struct Profile {
  struct Shape {
    std::string operation;
    std::string workload;

    friend auto operator<=>(Shape const&, Shape const&) = default;
  };
  struct Usage {
    std::uint64_t calls = 0;
    std::uint64_t weight = 0;  ///< What the summary ranks by: the calls, or their nanoseconds.
  };

  ProfileFlavour flavour = ProfileFlavour::counted;
  std::map<Shape, Usage> shapes = {};
  std::vector<Percent> percents = {90, 95, 99, 99.9, 99.99};  ///< In rising order.

  /// A cutoff for each of `percents`: what a `Summary` views.
  JARNEVON_LOCAL std::vector<Cutoff> cutoffs() const;
  JARNEVON_LOCAL Cutoff cutoff(Percent percent) const;

  /// The shapes that make up `percent`, heaviest first.
  JARNEVON_LOCAL std::vector<std::pair<Shape, Usage>> hot(Percent percent) const;
};

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/profile/detail/summarize.hpp>

namespace jarnevon {

JARNEVON_DEFINITION std::vector<Cutoff> Profile::cutoffs() const {
  return detail::summarize(detail::weights_of(shapes), percents);
}

JARNEVON_DEFINITION Cutoff Profile::cutoff(Percent percent) const {
  return detail::summarize(detail::weights_of(shapes), {&percent, 1}).front();
}

JARNEVON_DEFINITION std::vector<std::pair<Profile::Shape, Profile::Usage>> Profile::hot(Percent percent) const {
  auto const bound = cutoff(percent);
  std::vector<std::pair<Shape, Usage>> found;
  for (auto const& entry : shapes) {
    if (Summary{{&bound, 1}}.is_hot(entry.second.weight, percent)) found.emplace_back(entry);
  }
  detail::sort_by(found, [](auto const& left, auto const& right) { return left.second.weight > right.second.weight; });
  return found;
}

}  // namespace jarnevon
#endif
