#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/detail/field.hpp>
#include <jarnevon/table/detail/classes/packed.hpp>

// What the classes see of a workload. Fitting and look-up share this code, and it computes in integers, so a workload
// has the same features on every compiler. Stored classes depend on it: a change needs a new `class_format`.
namespace jarnevon::detail {

inline constexpr std::size_t max_class_inputs = max_fields;
inline constexpr std::size_t max_paired_numbers = 10;
inline constexpr std::size_t max_class_symbols = 96;
inline constexpr std::size_t max_class_features = 256;

/// A level is a signed logarithm, in this many steps to an octave.
inline constexpr std::int32_t octave = 1024;
inline constexpr std::size_t octave_count = 256;

/// log2(1 + f) - f for each ten-bit fraction f, in steps of a level: a cubic that is good to two steps.
JARNEVON_LOCAL inline constexpr auto log_bulge = [] {
  std::array<std::uint8_t, octave> bulge{};
  for (int f = 0; f < octave; ++f) {
    bulge[f] = static_cast<std::uint8_t>((f * (octave - f) / 64 * (27700 - 10 * f)) >> 20);
  }
  return bulge;
}();

/// Zero for 0 and whatever is below 2^-32; then rising with log2|value|, until 2^65.
JARNEVON_INLINE constexpr std::int32_t level_of(double value) {
  constexpr std::uint32_t lowest = (1023 - 32) * octave;
  constexpr std::uint32_t highest = (1023 + 65) * octave;
  constexpr std::uint32_t sign = 2048 * octave;
  auto const magnitude = [](std::uint32_t bits) {
    return static_cast<std::int32_t>(std::max(bits + log_bulge[bits % octave], std::uint32_t{lowest}) - lowest);
  };
  auto const bits = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 42);  // Ten of the fraction.
  if (bits < highest) [[likely]] {
    return magnitude(bits);
  }
  auto const bounded = magnitude(std::min(bits % sign, std::uint32_t{highest}));
  return bits < sign ? bounded : -bounded;
}

/// The octave that holds `level`, counted from the lowest.
constexpr std::size_t octave_of(std::int32_t level) {
  return static_cast<std::uint32_t>(level + static_cast<std::int32_t>(octave_count / 2) * octave) / octave;
}

/// Where one input of the classes is among the words of a call.
struct InputSlot {
  std::uint8_t word = 0;
  bool is_real = false;

  /// A hint that was not given is far below every size.
  JARNEVON_INLINE constexpr std::int32_t level(Words words) const {
    Word const value = words[word];
    return level_of(is_real && value != absent_word ? real_of(value) : static_cast<double>(value));
  }
};

using InputSlots = std::array<InputSlot, max_class_inputs>;

/// A feature is below 2^32 and a multiple of `feature_unit`, so that a tree can add it to a whole node.
using Feature = std::uint64_t;
using Features = std::array<Feature, max_class_features>;

inline constexpr Feature feature_unit = 256;

/// Writes a zero, each number's level and alignment, the sums and differences of levels, and a flag for each symbol.
/// Returns whether the workload is within reach of what was measured.
JARNEVON_INLINE constexpr bool compute_features(ClassInputs const& inputs, InputSlots const& slots, Words words,
                                                Features& features) {
  constexpr Feature middle = Feature{1} << 31;  // Stands for level 0.
  constexpr Word widest_alignment = 256;
  std::size_t const numbers = inputs.numbers;
  Feature* const levels = features.data() + 1;
  Feature* out = levels + numbers;
  Feature total = middle;
  std::uint64_t boxes = ~std::uint64_t{0};
  features[0] = 0;
  for (std::size_t i = 0; i < numbers; ++i) {
    auto const alignment = std::countr_zero(static_cast<std::uint64_t>(words[slots[i].word] | widest_alignment));
    auto const level = slots[i].level(words);
    auto const step = static_cast<Feature>(level) * feature_unit;
    boxes &= inputs.reach[i * octave_count + octave_of(level)];
    total += step;
    levels[i] = middle + step;
    *out++ = static_cast<Feature>(alignment) * feature_unit;
  }
  *out++ = total;
  for (std::size_t i = 1; i < inputs.paired; ++i) {
    Feature const step = levels[i] - middle;
    for (std::size_t j = 0; j < i; ++j) {
      Feature const other = levels[j];
      *out++ = other + step;
      *out++ = other - step;
    }
  }
  Feature known = 0;
  for (auto const& symbol : inputs.symbols) {
    Feature const flag = static_cast<Feature>(words[slots[symbol.input].word] == symbol.word) * feature_unit;
    known += flag;
    *out++ = flag;
  }
  return boxes != 0 && known == inputs.symbolic * feature_unit;
}

static_assert(2 + 2 * max_class_inputs + max_paired_numbers * (max_paired_numbers - 1) + max_class_symbols <=
              max_class_features);

}  // namespace jarnevon::detail
