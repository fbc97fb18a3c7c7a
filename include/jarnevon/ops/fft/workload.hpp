#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>
#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/fft/complex.hpp>

namespace jarnevon {

/// Only the first three fields are part of the key, so one decision serves both directions, in place or not.
struct FftShape {
  std::int64_t n = 0;
  std::int64_t batch = 1;
  Scalar type = Scalar::f32;  ///< Of the real and the imaginary part.
  bool inverse = false;
  bool in_place = false;
  int alignment = 16;  ///< The lesser of the input's and the output's, in bytes.
};

/// `batch` transforms of length `n`, one after another in memory: output[k] = scale * sum of input[j] exp(-2 pi i j k /
/// n), with the opposite sign if `inverse`. The output either is the input or does not overlap it.
template <class T>
struct FftArguments {
  Complex<T> const* input = nullptr;
  Complex<T>* output = nullptr;
  std::int64_t n = 0;
  std::int64_t batch = 1;
  bool inverse = false;
  T scale = 1;
};

template <class T>
FftShape workload_of(FftArguments<T> const& arguments) {
  return {arguments.n,
          arguments.batch,
          scalar_of<T>,
          arguments.inverse,
          arguments.input == arguments.output,
          std::min(detail::alignment_of(arguments.input), detail::alignment_of(arguments.output))};
}

namespace detail {

constexpr int element_size(FftShape const& shape) { return 2 * size_of(shape.type); }

}  // namespace detail

}  // namespace jarnevon

BOOST_HANA_ADAPT_STRUCT(jarnevon::FftShape, n, batch, type, inverse, in_place, alignment);
