#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Register contents are 64-bit patterns, whatever their type.
namespace simulator {

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using I16 = std::int16_t;
using I32 = std::int32_t;
using I64 = std::int64_t;

/// A 16-bit float. Arithmetic on it happens in `float`.
struct F16 {
  __extension__ using Stored = _Float16;
  Stored value;

  F16(float wide) : value(static_cast<Stored>(wide)) {}
  operator float() const { return static_cast<float>(value); }
};

template <class T>
using PatternOf = std::conditional_t<sizeof(T) == 2, U16, std::conditional_t<sizeof(T) == 4, U32, U64>>;

template <class T>
T as(U64 pattern) {
  return std::bit_cast<T>(static_cast<PatternOf<T>>(pattern));
}

template <class T>
U64 pattern_of(T value) {
  return std::bit_cast<PatternOf<T>>(value);
}

constexpr U64 ones(U64 count) { return count >= 64 ? ~U64{0} : (U64{1} << count) - 1; }

constexpr I64 sign_extended(U64 value, U64 width) {
  return width == 0    ? 0
         : width >= 64 ? static_cast<I64>(value)
                       : static_cast<I64>(value << (64 - width)) >> (64 - width);
}

/// How an instruction reads an operand.
struct Type {
  int width = 32;
  bool is_real = false;
};

template <class T>
inline constexpr Type type_of{8 * sizeof(T), !std::is_integral_v<T>};

}  // namespace simulator
