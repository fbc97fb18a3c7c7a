#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <type_traits>

#include <jarnevon/core/enum.hpp>

// A key is one 64-bit word for each workload field. A word follows from the value's spelling alone, so a table can be
// indexed without knowing the operation: a number is itself, and a name is its hash.
namespace jarnevon::detail {

using Word = std::int64_t;
using Words = std::span<Word const>;

/// A hint that was not given.
inline constexpr Word absent_word = std::numeric_limits<Word>::min();

inline constexpr Word exact_integer_limit = Word{1} << 53;

/// Whole numbers share the integers' words, so "2", "2.0" and "2e0" are one key. Other reals use their bits, which are
/// at least 2^53 as an integer once the tiniest values are flushed to zero.
constexpr Word real_word(double value) {
  if (value != value) return std::bit_cast<Word>(std::numeric_limits<double>::quiet_NaN());
  if (value > -1e-300 && value < 1e-300) return 0;
  constexpr auto limit = static_cast<double>(exact_integer_limit);
  bool const whole = value > -limit && value < limit && static_cast<double>(static_cast<Word>(value)) == value;
  return whole ? static_cast<Word>(value) : std::bit_cast<Word>(value);
}

constexpr double real_of(Word word) {
  bool const whole = word > -exact_integer_limit && word < exact_integer_limit;
  return whole ? static_cast<double>(word) : std::bit_cast<double>(word);
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
inline constexpr bool has_word = std::is_arithmetic_v<T> || NamedEnum<T>;
template <class T>
inline constexpr bool has_word<std::optional<T>> = has_word<T> && !is_optional<T>;

template <class T>
constexpr Word to_word(T const& value) {
  if constexpr (is_optional<T>) {
    return value ? to_word(*value) : absent_word;
  } else if constexpr (NamedEnum<T>) {
    return find_enumerator(value).word;
  } else if constexpr (std::is_floating_point_v<T>) {
    return real_word(static_cast<double>(value));
  } else {
    return static_cast<Word>(value);
  }
}

template <class T>
constexpr T from_word(Word word) {
  if constexpr (is_optional<T>) {
    return word == absent_word ? T{} : T{from_word<typename T::value_type>(word)};
  } else if constexpr (NamedEnum<T>) {
    for (auto const& enumerator : enumerators<T>) {
      if (enumerator.word == word) return static_cast<T>(enumerator.value);
    }
    return static_cast<T>(word);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(real_of(word));
  } else {
    return static_cast<T>(word);
  }
}

}  // namespace jarnevon::detail
