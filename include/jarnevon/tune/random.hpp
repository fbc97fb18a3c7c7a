#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>

namespace jarnevon {

/// Seeded numbers that are the same with every standard library, which `<random>`'s distributions are not.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed = 1) : state_(detail::scramble(seed)) {}

  constexpr std::uint64_t bits() { return detail::scramble(state_ += 0x9e3779b97f4a7c15U); }

  /// From `min` to `max`, both included.
  constexpr std::int64_t integer(std::int64_t min, std::int64_t max) {
    return min + static_cast<std::int64_t>(bits() % (static_cast<std::uint64_t>(max - min) + 1));
  }

  constexpr double real(double min = 0, double max = 1) {
    return min + (max - min) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

  /// Whole numbers from `-limit` to `limit`, without 0. Their sums and products are exact in floating point, in any
  /// order, so a result can be checked with no tolerance, and every dropped term shows.
  template <class T>
  std::vector<T> whole_numbers(std::int64_t count, std::int64_t limit) {
    std::vector<T> values(static_cast<std::size_t>(count));
    for (auto& value : values) {
      auto const drawn = integer(-limit, limit - 1);
      value = static_cast<T>(drawn < 0 ? drawn : drawn + 1);
    }
    return values;
  }

  template <class T>
  std::vector<T> reals(std::int64_t count, double min = -1, double max = 1) {
    std::vector<T> values(static_cast<std::size_t>(count));
    for (auto& value : values) value = static_cast<T>(real(min, max));
    return values;
  }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) std::swap(values[left - 1], values[bits() % left]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace jarnevon
