#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include <jarnevon/core/result.hpp>
#include <jarnevon/profile/profile.hpp>

namespace jarnevon::detail {

constexpr bool weighs_time(ProfileFlavour flavour) { return flavour >= ProfileFlavour::measured_time; }

/// Adds `factor` times `usage`. False, and no change, if a count would pass 2^64 - 1.
[[nodiscard]] inline bool add_usage(Profile& profile, Profile::Shape const& shape, Profile::Usage const& usage,
                                    std::uint64_t factor = 1) {
  auto& sum = profile.shapes[shape];
  auto const fits = [&](std::uint64_t base, std::uint64_t added) {
    return factor == 0 || added <= (std::numeric_limits<std::uint64_t>::max() - base) / factor;
  };
  if (!fits(sum.calls, usage.calls) || !fits(sum.weight, usage.weight)) return false;
  sum = Profile::Usage{sum.calls + usage.calls * factor, sum.weight + usage.weight * factor};
  return true;
}

inline void add_percent(Profile& profile, Percent percent) {
  auto const at = std::lower_bound(profile.percents.begin(), profile.percents.end(), percent);
  if (at == profile.percents.end() || *at != percent) profile.percents.insert(at, percent);
}

/// Adds `factor` times `other` to `profile`; the order of merges makes no difference.
inline Result<void> merge(Profile& profile, Profile const& other, std::uint64_t factor = 1) {
  if (!other.shapes.empty()) {
    if (profile.shapes.empty()) profile.flavour = other.flavour;
    if (weighs_time(profile.flavour) != weighs_time(other.flavour)) {
      return Error{"one profile is weighted by time and the other by calls"};
    }
    profile.flavour = std::max(profile.flavour, other.flavour);
  }
  for (auto const percent : other.percents) add_percent(profile, percent);
  for (auto const& entry : other.shapes) {
    if (!add_usage(profile, entry.first, entry.second, factor)) {
      return Error{"the count of " + entry.first.workload + " passes 2^64 - 1"};
    }
  }
  return {};
}

}  // namespace jarnevon::detail
