#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// A percentage, held exactly to six decimals.
class Percent {
 public:
  static constexpr std::uint32_t scale = 1'000'000;

  /// From 0 to 100.
  constexpr Percent(double percent) : millionths_((static_cast<std::uint32_t>(percent * 2 * scale) + 1) / 2) {}

  constexpr std::uint32_t millionths() const { return millionths_; }
  constexpr double value() const { return static_cast<double>(millionths_) / scale; }
  friend constexpr bool operator==(Percent, Percent) = default;  // nvcc does not define the implied one.
  friend constexpr auto operator<=>(Percent, Percent) = default;

 private:
  std::uint32_t millionths_;
};

/// The shapes that weigh at least `threshold` make up at least `percent` of the whole, and no larger threshold does
/// that.
struct Cutoff {
  Percent percent = 0;
  std::uint64_t threshold = 0;
  std::uint64_t shapes = 0;  ///< How many weigh at least `threshold`.

  friend constexpr bool operator==(Cutoff const&, Cutoff const&) = default;
};

/// Which shapes of a profile are hot. It is the same for a profile of any flavour, and for a table tuned from one.
struct Summary {
  std::span<Cutoff const> cutoffs = {};  ///< In rising order.

  constexpr std::optional<Cutoff> at(Percent percent) const {
    for (auto const& cutoff : cutoffs) {
      if (cutoff.percent == percent) return cutoff;
    }
    return std::nullopt;
  }

  /// Whether a shape of this weight is among those that make up `percent`. If that is not one of the cutoffs, the next
  /// higher one answers; above them all, any shape that was called is hot.
  constexpr bool is_hot(std::uint64_t weight, Percent percent) const {
    for (auto const& cutoff : cutoffs) {
      if (cutoff.percent >= percent) return weight > 0 && weight >= cutoff.threshold;
    }
    return weight > 0;
  }
};

}  // namespace jarnevon
