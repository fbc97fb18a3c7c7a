#pragma once

#include <cstdint>

#include <jarnevon/ops/fft/complex.hpp>

// The two ends of a pass. Conjugating at both turns the forward transform into the inverse, and the pointwise steps of
// Bluestein's algorithm happen here too, so neither costs a trip through memory.
namespace jarnevon::detail {

struct Strided {
  unsigned first;
  unsigned step;

  JARNEVON_DEVICE unsigned operator[](int k) const { return first + k * step; }

  /// `array[(*this)[k]]`, spelled so that each address is one wide multiply-add.
  template <class T>
  JARNEVON_DEVICE T& of(T* array, int k) const {
    return (array + first)[std::int64_t{k} * step];
  }
};

/// Value j is `data[j]`, conjugated if `sign` is -1. With `factors`, it is then multiplied by `factors[j]`, and is 0
/// from `length` on.
template <class T>
struct FftSource {
  Complex<T> const* data;
  unsigned length;  ///< Of each transform in `data`.
  T sign = 1;
  Complex<T> const* factors = nullptr;

  template <int Count>
  JARNEVON_DEVICE void load(std::int64_t first_transform, unsigned transform, Strided at,
                            Complex<T> (&values)[Count]) const {
    Complex<T> const* const from = data + first_transform * length + transform * length;
    if (factors == nullptr) {
      JARNEVON_UNROLL
      for (int k = 0; k < Count; ++k) values[k] = at.of(from, k);
      JARNEVON_UNROLL
      for (int k = 0; k < Count; ++k) values[k].im *= sign;
      return;
    }
    // Padding reads the last value, so that no load sits behind a branch.
    JARNEVON_UNROLL
    for (int k = 0; k < Count; ++k) {
      unsigned const index = at[k] < length ? at[k] : length - 1;
      auto const value = from[index];
      auto const product = Complex<T>{value.re, value.im * sign} * factors[index];
      values[k] = at[k] < length ? product : Complex<T>{};
    }
  }
};

/// With `factors`, value j is multiplied by the conjugate of `factors[j]`, and dropped from `length` on. Its two parts
/// are then scaled, and it goes to `data[j]`.
template <class T>
struct FftSink {
  Complex<T>* data;
  unsigned length;
  Complex<T> scales = {1, 1};
  Complex<T> const* factors = nullptr;

  template <int Count>
  JARNEVON_DEVICE void store(std::int64_t first_transform, unsigned transform, Strided at,
                             Complex<T> (&values)[Count]) const {
    Complex<T>* const to = data + first_transform * length + transform * length;
    if (factors == nullptr) {
      JARNEVON_UNROLL
      for (int k = 0; k < Count; ++k) at.of(to, k) = scaled(values[k]);
      return;
    }
    JARNEVON_UNROLL
    for (int k = 0; k < Count; ++k) {
      auto const factor = factors[at[k] < length ? at[k] : length - 1];
      values[k] = values[k] * Complex<T>{factor.re, -factor.im};
    }
    JARNEVON_UNROLL
    for (int k = 0; k < Count; ++k) {
      if (at[k] < length) to[at[k]] = scaled(values[k]);
    }
  }

 private:
  JARNEVON_DEVICE Complex<T> scaled(Complex<T> value) const { return {value.re * scales.re, value.im * scales.im}; }
};

}  // namespace jarnevon::detail
