#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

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

constexpr bool weighs_time(ProfileFlavour flavour) { return flavour >= ProfileFlavour::measured_time; }

/// Exact for any weights: the sums are 128 bits wide.
inline std::vector<Cutoff> summarize(std::vector<std::uint64_t> weights, std::span<Percent const> rising_percents) {
  __extension__ using Wide = unsigned __int128;
  std::sort(weights.begin(), weights.end(), std::greater<>{});
  Wide total = 0;
  for (auto const weight : weights) total += weight;
  std::vector<Cutoff> cutoffs;
  Wide covered = 0;
  std::size_t shapes = 0;
  for (auto const percent : rising_percents) {
    while (covered * 100 * Percent::scale < total * percent.millionths()) {
      // A threshold cannot separate shapes of equal weight.
      for (auto const tied = weights[shapes]; shapes < weights.size() && weights[shapes] == tied; ++shapes) {
        covered += tied;
      }
    }
    cutoffs.push_back({percent, shapes == 0 ? 0 : weights[shapes - 1], shapes});
  }
  return cutoffs;
}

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

  /// Adds `factor` times `usage`. False, and no change, if a count would pass 2^64 - 1.
  [[nodiscard]] bool add(Shape const& shape, Usage const& usage, std::uint64_t factor = 1) {
    auto& sum = shapes[shape];
    auto const fits = [&](std::uint64_t base, std::uint64_t added) {
      return factor == 0 || added <= (std::numeric_limits<std::uint64_t>::max() - base) / factor;
    };
    if (!fits(sum.calls, usage.calls) || !fits(sum.weight, usage.weight)) return false;
    sum = Usage{sum.calls + usage.calls * factor, sum.weight + usage.weight * factor};
    return true;
  }

  void add_percent(Percent percent) {
    auto const at = std::lower_bound(percents.begin(), percents.end(), percent);
    if (at == percents.end() || *at != percent) percents.insert(at, percent);
  }

  /// What a `Summary` views.
  std::vector<Cutoff> cutoffs() const { return summarize(weights(), percents); }
  Cutoff cutoff(Percent percent) const { return summarize(weights(), {&percent, 1}).front(); }

  std::vector<std::uint64_t> weights() const {
    std::vector<std::uint64_t> all;
    for (auto const& entry : shapes) all.push_back(entry.second.weight);
    return all;
  }

  /// The shapes that make up `percent`, heaviest first.
  std::vector<std::pair<Shape, Usage>> hot(Percent percent) const {
    auto const bound = cutoff(percent);
    std::vector<std::pair<Shape, Usage>> found;
    for (auto const& entry : shapes) {
      if (Summary{{&bound, 1}}.is_hot(entry.second.weight, percent)) found.emplace_back(entry);
    }
    std::stable_sort(found.begin(), found.end(),
                     [](auto const& left, auto const& right) { return left.second.weight > right.second.weight; });
    return found;
  }
};

/// Adds `factor` times `other` to `profile`; the order of merges makes no difference. Returns the error, or nothing.
[[nodiscard]] inline std::string merge(Profile& profile, Profile const& other, std::uint64_t factor = 1) {
  if (!other.shapes.empty()) {
    if (profile.shapes.empty()) profile.flavour = other.flavour;
    if (weighs_time(profile.flavour) != weighs_time(other.flavour)) {
      return "one profile is weighted by time and the other by calls";
    }
    profile.flavour = std::max(profile.flavour, other.flavour);
  }
  for (auto const percent : other.percents) profile.add_percent(percent);
  for (auto const& entry : other.shapes) {
    if (!profile.add(entry.first, entry.second, factor)) {
      return "the count of " + entry.first.workload + " passes 2^64 - 1";
    }
  }
  return "";
}

}  // namespace jarnevon
