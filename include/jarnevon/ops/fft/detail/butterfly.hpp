#pragma once

#include <jarnevon/ops/fft/complex.hpp>

// Forward transforms of a few values, in registers. Every loop unrolls, so the roots become literals.
namespace jarnevon::detail {

template <class T, int N>
struct UnitRoots {
  Complex<T> power[N] = {};

  JARNEVON_HOST_DEVICE constexpr UnitRoots() {
    for (int k = 0; k < N; ++k) power[k] = unit_root<T>(k, N);
  }
};

template <class T>
JARNEVON_DEVICE void butterfly(Complex<T> (& /*values*/)[1]) {}

template <class T>
JARNEVON_DEVICE void butterfly(Complex<T> (&values)[2]) {
  auto const difference = values[0] - values[1];
  values[0] = values[0] + values[1];
  values[1] = difference;
}

/// An odd length: outputs k and N - k share their cosine and sine sums.
template <class T, int N>
  requires(N > 1 && N % 2 == 1)
JARNEVON_DEVICE void butterfly(Complex<T> (&values)[N]) {
  constexpr UnitRoots<T, N> roots;
  Complex<T> sums[N / 2];
  Complex<T> differences[N / 2];
  auto const first = values[0];
  JARNEVON_UNROLL
  for (int j = 0; j < N / 2; ++j) {
    sums[j] = values[j + 1] + values[N - 1 - j];
    differences[j] = times_minus_i(values[N - 1 - j] - values[j + 1]);
    values[0] = values[0] + sums[j];
  }
  JARNEVON_UNROLL
  for (int k = 1; k <= N / 2; ++k) {
    auto even = first + sums[0] * roots.power[k].re;
    auto odd = differences[0] * roots.power[k].im;
    JARNEVON_UNROLL
    for (int j = 1; j < N / 2; ++j) {
      even = even + sums[j] * roots.power[(j + 1) * k % N].re;
      odd = odd + differences[j] * roots.power[(j + 1) * k % N].im;
    }
    values[k] = even + odd;
    values[N - k] = even - odd;
  }
}

/// A power of two: two transforms of half the length, of the even and of the odd values.
template <class T, int N>
  requires(N > 2 && N % 2 == 0)
JARNEVON_DEVICE void butterfly(Complex<T> (&values)[N]) {
  constexpr UnitRoots<T, N> roots;
  Complex<T> even[N / 2];
  Complex<T> odd[N / 2];
  JARNEVON_UNROLL
  for (int j = 0; j < N / 2; ++j) {
    even[j] = values[2 * j];
    odd[j] = values[2 * j + 1];
  }
  butterfly(even);
  butterfly(odd);
  JARNEVON_UNROLL
  for (int k = 0; k < N / 2; ++k) {
    auto const root = roots.power[k];
    auto const z = odd[k];
    if (k == 0 || 4 * k == N) {
      auto const turned = k == 0 ? z : times_minus_i(z);
      values[k] = even[k] + turned;
      values[k + N / 2] = even[k] - turned;
    } else {
      // Six multiply-adds: the difference is twice the even value less the sum.
      values[k] = even[k] + z * root.re - times_minus_i(z) * root.im;
      values[k + N / 2] = even[k] * T{2} - values[k];
    }
  }
}

}  // namespace jarnevon::detail
