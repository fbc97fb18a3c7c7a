#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace jarnevon::detail {

/// Efficiency is the best measured time over the chosen candidate's. This sums it up for many workloads.
struct Efficiency {
  double geomean = 1;
  double p5 = 1;  ///< One workload in twenty does worse.
  double worst = 1;
};

/// `efficiencies` must not be empty.
inline Efficiency summarise(std::vector<double> efficiencies) {
  std::ranges::sort(efficiencies);
  double sum = 0;
  for (double const efficiency : efficiencies) sum += std::log(efficiency);
  double const place = 0.05 * static_cast<double>(efficiencies.size() - 1);
  auto const below = static_cast<std::size_t>(place);
  double const above = efficiencies[std::min(below + 1, efficiencies.size() - 1)];
  return {std::exp(sum / static_cast<double>(efficiencies.size())),
          std::lerp(efficiencies[below], above, place - static_cast<double>(below)), efficiencies.front()};
}

}  // namespace jarnevon::detail
