#pragma once

#include <concepts>
#include <type_traits>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail::host {

template <class T, int Size>
struct Vector;

template <class T>
struct Vector<T, 1> {
  T x;
};
template <class T>
struct alignas(2 * sizeof(T)) Vector<T, 2> {
  T x, y;
};
template <class T>
struct Vector<T, 3> {
  T x, y, z;
};
template <class T>
struct alignas(4 * sizeof(T)) Vector<T, 4> {
  T x, y, z, w;
};

// Member by member, and with a number on either side.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define JARNEVON_OPERATOR(op)                                                \
  template <class T, int Size>                                               \
  Vector<T, Size> operator op(Vector<T, Size> a, Vector<T, Size> const& b) { \
    a.x = static_cast<T>(a.x op b.x);                                        \
    if constexpr (Size > 1) a.y = static_cast<T>(a.y op b.y);                \
    if constexpr (Size > 2) a.z = static_cast<T>(a.z op b.z);                \
    if constexpr (Size > 3) a.w = static_cast<T>(a.w op b.w);                \
    return a;                                                                \
  }                                                                          \
  template <class T, int Size>                                               \
  auto operator op(Vector<T, Size> const& a, std::type_identity_t<T> b) {    \
    return a op filled<T, Size>(b);                                          \
  }                                                                          \
  template <class T, int Size>                                               \
  auto operator op(std::type_identity_t<T> a, Vector<T, Size> const& b) {    \
    return filled<T, Size>(a) op b;                                          \
  }                                                                          \
  template <class T, int Size>                                               \
  auto& operator op## = (Vector<T, Size> & a, auto const& b) {               \
    return a = a op b;                                                       \
  }

template <class T, int Size>
Vector<T, Size> filled(T value) {
  Vector<T, Size> vector{};
  vector.x = value;
  if constexpr (Size > 1) vector.y = value;
  if constexpr (Size > 2) vector.z = value;
  if constexpr (Size > 3) vector.w = value;
  return vector;
}

JARNEVON_OPERATOR(+)
JARNEVON_OPERATOR(-)
JARNEVON_OPERATOR(*)
JARNEVON_OPERATOR(/)
#undef JARNEVON_OPERATOR

}  // namespace jarnevon::detail::host

#define JARNEVON_VECTORS(name, T)                                    \
  using name##1 = jarnevon::detail::host::Vector<T, 1>;              \
  using name##2 = jarnevon::detail::host::Vector<T, 2>;              \
  using name##3 = jarnevon::detail::host::Vector<T, 3>;              \
  using name##4 = jarnevon::detail::host::Vector<T, 4>;              \
  inline name##1 make_##name##1(T x) { return {x}; }                 \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
JARNEVON_VECTORS(char, signed char)
JARNEVON_VECTORS(uchar, unsigned char)
JARNEVON_VECTORS(short, short)
JARNEVON_VECTORS(ushort, unsigned short)
JARNEVON_VECTORS(int, int)
JARNEVON_VECTORS(uint, unsigned)
JARNEVON_VECTORS(long, long)
JARNEVON_VECTORS(ulong, unsigned long)
JARNEVON_VECTORS(longlong, long long)
JARNEVON_VECTORS(ulonglong, unsigned long long)
JARNEVON_VECTORS(float, float)
JARNEVON_VECTORS(double, double)
#undef JARNEVON_VECTORS

struct dim3 {
  // A template, so that a size of any integer type converts without a warning.
  template <class X = unsigned, class Y = unsigned, class Z = unsigned>
    requires std::convertible_to<X, unsigned>
  constexpr dim3(X width = 1, Y height = 1, Z depth = 1)
      : x(static_cast<unsigned>(width)), y(static_cast<unsigned>(height)), z(static_cast<unsigned>(depth)) {}

  unsigned x, y, z;
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
