#pragma once

#include <cstdint>
#include <type_traits>

#include <jarnevon/core/enum.hpp>

namespace jarnevon {

/// An element or index type, as a workload field.
enum class Scalar : std::uint8_t { f16, bf16, f32, f64, i8, u8, i16, u16, i32, u32, i64, u64, custom };

/// Bytes in one element; 0 for `custom`.
constexpr int size_of(Scalar type) {
  switch (type) {
    case Scalar::i8:
    case Scalar::u8: return 1;
    case Scalar::f16:
    case Scalar::bf16:
    case Scalar::i16:
    case Scalar::u16: return 2;
    case Scalar::f32:
    case Scalar::i32:
    case Scalar::u32: return 4;
    case Scalar::f64:
    case Scalar::i64:
    case Scalar::u64: return 8;
    case Scalar::custom: break;
  }
  return 0;
}

constexpr bool is_integer(Scalar type) { return type >= Scalar::i8 && type <= Scalar::u64; }

namespace detail {

template <class T>
constexpr Scalar builtin_scalar() {
  if (std::is_same_v<T, float>) return Scalar::f32;
  if (std::is_same_v<T, double>) return Scalar::f64;
  if (!std::is_integral_v<T>) return Scalar::custom;
  bool const is_signed = std::is_signed_v<T>;
  if (sizeof(T) == 1) return is_signed ? Scalar::i8 : Scalar::u8;
  if (sizeof(T) == 2) return is_signed ? Scalar::i16 : Scalar::u16;
  if (sizeof(T) == 4) return is_signed ? Scalar::i32 : Scalar::u32;
  if (sizeof(T) == 8) return is_signed ? Scalar::i64 : Scalar::u64;
  return Scalar::custom;
}

}  // namespace detail

/// The `Scalar` for `T`. Specialise it for a 16-bit floating type of your own.
template <class T>
inline constexpr Scalar scalar_of = detail::builtin_scalar<T>();

}  // namespace jarnevon

JARNEVON_ADAPT_ENUM(jarnevon::Scalar, f16, bf16, f32, f64, i8, u8, i16, u16, i32, u32, i64, u64, custom);
