#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <jarnevon/tune/random.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// A search looks at no more points than this. A larger space is sampled.
inline constexpr std::size_t most_points = std::size_t{1} << 17;

/// Visits the combinations of places on some axes that `admits` accepts: all of them, or a seeded sample. It gives up
/// after `most_tries` combinations, and throws `InputError` if it has found none.
inline void sample_space(std::vector<std::size_t> const& sizes, std::size_t most_tries,
                         std::function<bool(std::vector<std::size_t> const&)> const& admits,
                         std::function<void(std::vector<std::size_t> const&)> const& visit) {
  double combinations = 1;
  for (auto const size : sizes) combinations *= static_cast<double>(size);
  bool const is_whole = combinations <= static_cast<double>(most_tries);
  auto const tries = is_whole ? static_cast<std::size_t>(combinations) : most_tries;
  Random random;
  std::vector<std::vector<std::size_t>> kept;
  std::vector<std::size_t> places(sizes.size());
  for (std::size_t attempt = 0, found = 0; attempt < tries && (is_whole || found < most_points); ++attempt) {
    for (std::size_t axis = sizes.size(), rest = attempt; axis-- != 0; rest /= sizes[axis]) {
      places[axis] = (is_whole ? rest : random.bits()) % sizes[axis];
    }
    if (!admits(places)) continue;
    if (++found <= most_points) {
      kept.push_back(places);
    } else if (auto const slot = random.bits() % found; slot < most_points) {
      kept[slot] = places;
    }
  }
  if (kept.empty()) {
    throw InputError{concat("the restrictions of the search space admit none of ", is_whole ? "its " : "",
                            std::to_string(tries),
                            is_whole ? " combinations" : " combinations that were drawn from it; narrow its axes")};
  }
  for (auto const& one : kept) visit(one);
}

}  // namespace jarnevon::tools
