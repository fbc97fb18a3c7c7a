#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "tools/search/points.hpp"

namespace jarnevon::tools {

/// The time of a configuration that failed.
inline constexpr double failed_time = std::numeric_limits<double>::infinity();

/// The times of some points on another GPU, or for another shape. 0 is unknown.
using Lesson = std::vector<double>;

/// Decides which points to try, from the times of those that were tried. It measures nothing itself.
class Searcher {
 public:
  Searcher() = default;
  Searcher(Searcher const&) = delete;
  Searcher& operator=(Searcher const&) = delete;
  virtual ~Searcher() = default;

  /// A point that was neither proposed nor told before; nothing when the search is over. Several may await their times.
  virtual std::optional<std::size_t> propose() = 0;

  virtual void tell(std::size_t point, double time_us) = 0;
};

/// Tries every parameter at a few of its values, and then looks ever more closely around the best point. It is for long
/// ranges. `points` must outlive it.
std::unique_ptr<Searcher> refining_searcher(Points const& points);

/// A Gaussian process on the ranks of the times, with expected improvement. It comes with the component `search`.
std::unique_ptr<Searcher> model_searcher(Points const& points, std::vector<Lesson> const& lessons, std::uint64_t seed);

}  // namespace jarnevon::tools
