#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

#include <jarnevon/ops/fft/complex.hpp>

// The transform in extended precision, with the standard library's sines: none of the kernels' tables or butterflies.
namespace jarnevon::builtin {

using Precise = Complex<long double>;

inline Precise conjugate(Precise z) { return {z.re, -z.im}; }

/// exp(-2 pi i k / n).
inline Precise turn(std::size_t k, std::size_t n) {
  auto const angle =
      -2 * std::numbers::pi_v<long double> * static_cast<long double>(k % n) / static_cast<long double>(n);
  return {std::cos(angle), std::sin(angle)};
}

inline std::vector<Precise> radix_2_dft(std::vector<Precise> values) {
  std::size_t const n = values.size();
  std::vector<Precise> roots(n / 2);
  for (std::size_t k = 0; k < n / 2; ++k) roots[k] = turn(k, n);
  std::vector<Precise> next(n);
  for (std::size_t run = 1; run < n; run *= 2) {
    for (std::size_t j = 0; j < n / 2; ++j) {
      std::size_t const block = j & ~(run - 1);
      next[j + block] = values[j] + values[j + n / 2];
      next[j + block + run] = (values[j] - values[j + n / 2]) * roots[block];
    }
    std::swap(values, next);
  }
  return values;
}

/// The forward transform: by its definition while that is quick, and otherwise as a convolution.
inline std::vector<Precise> reference_dft(std::vector<Precise> const& input) {
  std::size_t const n = input.size();
  std::vector<Precise> output(n);
  if (n <= 1500) {
    std::vector<Precise> roots(n);
    for (std::size_t k = 0; k < n; ++k) roots[k] = turn(k, n);
    for (std::size_t k = 0; k < n; ++k) {
      for (std::size_t j = 0; j < n; ++j) output[k] = output[k] + input[j] * roots[j * k % n];
    }
    return output;
  }
  if (std::has_single_bit(n)) return radix_2_dft(input);

  std::size_t const length = std::bit_ceil(2 * n);
  std::vector<Precise> signal(length);
  std::vector<Precise> filter(length);
  for (std::size_t j = 0; j < n; ++j) {
    output[j] = turn(j * j, 2 * n);
    signal[j] = input[j] * output[j];
    filter[j] = filter[(length - j) % length] = conjugate(output[j]);
  }
  signal = radix_2_dft(std::move(signal));
  filter = radix_2_dft(std::move(filter));
  for (std::size_t k = 0; k < length; ++k) signal[k] = conjugate(signal[k] * filter[k]);
  signal = radix_2_dft(std::move(signal));
  for (std::size_t k = 0; k < n; ++k) {
    output[k] = output[k] * conjugate(signal[k]) * (1 / static_cast<long double>(length));
  }
  return output;
}

}  // namespace jarnevon::builtin
