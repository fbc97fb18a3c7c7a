#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/ops/fft/workload.hpp>
#include <jarnevon/tune/fixture.hpp>
#include <jarnevon/tune/random.hpp>

#include "program/fft/reference_dft.hpp"
#include "program/limits.hpp"

namespace jarnevon::builtin {

/// The buffers of a batch of transforms, with their reference.
template <class T>
class FftProblem {
 public:
  FftProblem(FftShape const& shape, Fixture& fixture) : shape_(shape) {
    auto const n = static_cast<std::size_t>(shape.n);
    auto const count = n * static_cast<std::size_t>(shape.batch);
    auto const bytes = 2 * static_cast<double>(count) * sizeof(Complex<T>);
    // The reference takes up to about ten times the room of one transform.
    check_problem_size(bytes + 10 * static_cast<double>(n) * sizeof(Precise), fixture.device());
    fixture.work(bytes, 5 * static_cast<double>(count) * std::log2(std::max(static_cast<double>(n), 1.0)));

    // The batch is one random signal times a different Gaussian integer for each transform. All are exact in a float,
    // and one reference serves them all.
    Random random;
    std::vector<Precise> signal(n);
    for (auto& value : signal) value = {whole(random, 1000), whole(random, 1000)};
    auto spectrum = reference_dft(signal);
    if (shape.inverse && n > 0) std::reverse(spectrum.begin() + 1, spectrum.end());
    std::vector<Precise> weights(n > 0 ? static_cast<std::size_t>(shape.batch) : 0);
    std::vector<Complex<T>> input;
    input.reserve(count);
    for (auto& weight : weights) {
      weight = {whole(random, 1000), whole(random, 1000)};
      for (auto const value : signal) {
        auto const product = value * weight;
        input.push_back({static_cast<T>(product.re), static_cast<T>(product.im)});
      }
    }

    // Rounding errors spread evenly over the outputs, in proportion to the input's norm.
    long double energy = 0;
    for (auto const value : signal) energy += norm(value);
    long double const error = std::numeric_limits<T>::epsilon() * (4 + std::log2(static_cast<double>(n) + 1));
    Expected<Complex<T>> expected{count, [=](std::size_t index, Complex<T> const& actual) {
                                    auto const weight = weights[index / n];
                                    return norm(Precise{actual.re, actual.im} - spectrum[index % n] * weight) <=
                                           error * error * energy * norm(weight);
                                  }};
    int const alignment = shape.alignment < 16 ? shape.alignment : 256;
    if (!shape.in_place) input_ = fixture.input(input, alignment);
    output_ = shape.in_place ? fixture.in_out(input, std::move(expected), alignment)
                             : fixture.output(std::move(expected), alignment);
  }

  FftArguments<T> arguments() const {
    return {input_ ? input_->data() : output_->data(), output_->data(), shape_.n, shape_.batch, shape_.inverse};
  }

 private:
  static long double whole(Random& random, int limit) {
    return static_cast<long double>(random.integer(-limit, limit) | 1);
  }
  static long double norm(Precise z) { return z.re * z.re + z.im * z.im; }

  FftShape shape_;
  std::optional<FixtureBuffer<Complex<T> const>> input_;
  std::optional<FixtureBuffer<Complex<T>>> output_;
};

}  // namespace jarnevon::builtin
