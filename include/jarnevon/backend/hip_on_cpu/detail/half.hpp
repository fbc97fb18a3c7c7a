#pragma once

#include <cmath>

#include <jarnevon/backend/half.hpp>
#include <jarnevon/backend/hip_on_cpu/detail/narrow_float.hpp>
#include <jarnevon/backend/hip_on_cpu/detail/vectors.hpp>

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
struct __half : jarnevon::detail::host::NarrowFloat<__half, jarnevon::Half> {
  using NarrowFloat::NarrowFloat;
};
struct alignas(4) __half2 {
  __half x, y;
};
using half = __half;
using half2 = __half2;

inline __half __float2half(float value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline __half __int2half_rn(int value) { return value; }
inline float __half2float(__half value) { return value; }
inline unsigned short __half_as_ushort(__half value) { return __builtin_bit_cast(unsigned short, value); }
inline __half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(__half, bits); }

inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half value) { return {value, value}; }
inline __half2 __float2half2_rn(float value) { return {value, value}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
inline __half __low2half(__half2 pair) { return pair.x; }
inline __half __high2half(__half2 pair) { return pair.y; }
inline float __low2float(__half2 pair) { return pair.x; }
inline float __high2float(__half2 pair) { return pair.y; }

#define JARNEVON_ARITHMETIC(name, op)                                                   \
  inline __half __h##name(__half a, __half b) { return a op b; }                        \
  inline __half2 operator op(__half2 a, __half2 b) { return {a.x op b.x, a.y op b.y}; } \
  inline __half2& operator op## = (__half2 & a, __half2 b) { return a = a op b; }       \
  inline __half2 __h##name##2(__half2 a, __half2 b) { return a op b; }
JARNEVON_ARITHMETIC(add, +)
JARNEVON_ARITHMETIC(sub, -)
JARNEVON_ARITHMETIC(mul, *)
JARNEVON_ARITHMETIC(div, /)
#undef JARNEVON_ARITHMETIC

inline __half __hneg(__half value) { return -value; }
inline __half __hmax(__half a, __half b) { return std::fmax(float{a}, float{b}); }
inline __half __hmin(__half a, __half b) { return std::fmin(float{a}, float{b}); }
inline __half __hfma(__half a, __half b, __half c) { return std::fma(float{a}, float{b}, float{c}); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
inline bool __hgt(__half a, __half b) { return a > b; }
inline bool __hlt(__half a, __half b) { return a < b; }
inline bool __heq(__half a, __half b) { return a == b; }
inline __half hexp(__half value) { return std::exp(float{value}); }
inline __half hsqrt(__half value) { return std::sqrt(float{value}); }
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
