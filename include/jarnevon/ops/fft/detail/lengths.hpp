#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <jarnevon/core/detail/language.hpp>

// How a length is cut up: into passes over memory, and each pass into stages of butterflies.
namespace jarnevon::detail {

inline constexpr std::int64_t max_fft_length = std::int64_t{1} << 27;
inline constexpr int max_fft_factors = 8;

struct Factors {
  std::array<int, max_fft_factors> values = {};
  int count = 0;

  constexpr int const* begin() const { return values.data(); }
  constexpr int const* end() const { return values.data() + count; }
};

/// Whether our butterflies can make up the length.
constexpr bool is_smooth(std::int64_t n) {
  n >>= std::countr_zero(static_cast<std::uint64_t>(n));
  for (int const prime : {3, 5, 7}) {
    while (n % prime == 0) n /= prime;
  }
  return n == 1;
}

/// The length that kernels transform: `n` if it is smooth, and otherwise that of Bluestein's convolution. That is the
/// least of at least 2 n - 1 which is a power of two times 4, 5, 6 or 7.
constexpr int transform_length(std::int64_t n) {
  if (n == 0 || is_smooth(n)) return static_cast<int>(n);
  auto const step = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(2 * n - 1)) / 4);
  return static_cast<int>((2 * n - 1 + step - 1) / step * step);
}

/// The radices for a smooth length, largest first: the first stage reads memory, and wants many loads in flight.
constexpr Factors stage_radices(int length, int max_radix) {
  Factors radices;
  int const twos = std::countr_zero(static_cast<unsigned>(length));
  int const most = std::countr_zero(static_cast<unsigned>(max_radix));
  // With one stage, each thread would read a whole transform, and no two lanes would share a sector.
  int const stages = length == 8 || length == 16 ? 2 : (twos + most - 1) / most;
  for (int stage = 0; stage < stages; ++stage) {
    radices.values[radices.count++] = 1 << (twos + stages - 1 - stage) / stages;
  }
  for (int const prime : {7, 5, 3}) {
    for (; length % prime == 0; length /= prime) {
      int at = radices.count++;
      for (; at > 0 && radices.values[at - 1] < prime; --at) radices.values[at] = radices.values[at - 1];
      radices.values[at] = prime;
    }
  }
  if (radices.count == 0) radices.values[radices.count++] = 1;
  return radices;
}

/// About equal factors of a smooth length, none above `longest`, and as few as there can be from `fewest` on. `longest`
/// is at least 32.
constexpr Factors pass_lengths(int length, int longest, int fewest) {
  for (int passes = fewest;; ++passes) {
    Factors lengths{{1, 1, 1, 1, 1, 1, 1, 1}, passes};
    int left = length;
    for (int const prime : {7, 5, 3, 2}) {
      for (; left % prime == 0; left /= prime) {
        *std::min_element(lengths.values.begin(), lengths.values.begin() + passes) *= prime;
      }
    }
    if (passes == max_fft_factors || *std::max_element(lengths.begin(), lengths.end()) <= longest) return lengths;
  }
}

}  // namespace jarnevon::detail
