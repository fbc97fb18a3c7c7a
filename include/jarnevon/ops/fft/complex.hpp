#pragma once

#include <cstdint>
#include <numbers>

#include <jarnevon/backend/config.hpp>

namespace jarnevon {

/// The layout and alignment of `float2` and `double2`, so that one instruction loads both parts.
template <class T>
struct alignas(sizeof(T) < 8 ? 8 : 16) Complex {
  T re;
  T im;

  friend JARNEVON_HOST_DEVICE constexpr Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend JARNEVON_HOST_DEVICE constexpr Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend JARNEVON_HOST_DEVICE constexpr Complex operator*(Complex a, T b) { return {a.re * b, a.im * b}; }
  friend JARNEVON_HOST_DEVICE constexpr Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

namespace detail {

template <class T>
JARNEVON_HOST_DEVICE constexpr Complex<T> times_minus_i(Complex<T> z) {
  return {z.im, -z.re};
}

/// exp(-2 pi i k / n) for 0 <= k < n, to about one unit in the last place of a double. The quadrant is found in
/// integers, so the series sees at most pi / 4. It serves the compiler, every GPU and the host alike.
template <class T>
JARNEVON_HOST_DEVICE constexpr Complex<T> unit_root(std::int64_t k, std::int64_t n) {
  auto const quadrant = (4 * k + n / 2) / n;
  double const x = std::numbers::pi / 2 * (static_cast<double>(4 * k - quadrant * n) / static_cast<double>(n));
  double cosine = 1;
  double sinc = 1;
  for (int term = 18; term > 0; term -= 2) {
    cosine = 1 - cosine * (x * x) * (1.0 / ((term - 1) * term));
    sinc = 1 - sinc * (x * x) * (1.0 / (term * (term + 1)));
  }
  Complex<T> root{static_cast<T>(cosine), static_cast<T>(-x * sinc)};
  if (quadrant % 2 == 1) root = times_minus_i(root);
  return quadrant % 4 >= 2 ? root * T{-1} : root;
}

}  // namespace detail

}  // namespace jarnevon
