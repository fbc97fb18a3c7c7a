#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon::detail {

template <class Shapes>
std::vector<std::uint64_t> weights_of(Shapes const& shapes) {
  std::vector<std::uint64_t> weights;
  for (auto const& entry : shapes) weights.push_back(entry.second.weight);
  return weights;
}

/// Exact for any weights: the sums are 128 bits wide.
JARNEVON_COLD inline std::vector<Cutoff> summarize(std::vector<std::uint64_t> weights,
                                                   std::span<Percent const> rising_percents) {
  __extension__ using Wide = unsigned __int128;
  sort_by(weights, std::greater<>{});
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

}  // namespace jarnevon::detail
