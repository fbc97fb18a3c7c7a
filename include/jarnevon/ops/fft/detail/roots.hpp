#pragma once

#include <bit>

#include <jarnevon/ops/fft/complex.hpp>

namespace jarnevon::detail {

/// A table of the powers of exp(-2 pi i / length). A long one has two levels of about the root of the length each,
/// which stay in the cache.
struct RootLevels {
  int length;

  constexpr int fine_bits() const {
    return length <= 4096 ? 12 : static_cast<int>(std::bit_width(static_cast<unsigned>(length))) / 2;
  }
  constexpr int fine() const { return length <= 4096 ? length : 1 << fine_bits(); }
  constexpr int coarse() const { return length <= 4096 ? 0 : (length >> fine_bits()) + 1; }
};

template <class T>
struct Roots {
  Complex<T> const* fine;
  Complex<T> const* coarse;  ///< Null if `fine` has every power.
  int fine_bits;

  JARNEVON_DEVICE Complex<T> operator[](unsigned power) const {
    if (coarse == nullptr) return fine[power];
    return fine[power & ((1U << fine_bits) - 1)] * coarse[power >> fine_bits];
  }
};

/// The factors root^(first + k step) for the values of a butterfly. Only three are read: multiplying is cheaper than
/// scattered loads, and no chain of products is longer than three, which keeps the error to a few units in the last
/// place.
template <class T, int Radix>
class Twiddles {
 public:
  JARNEVON_DEVICE Twiddles(Roots<T> const& roots, unsigned first, unsigned step)
      : first_(roots[first]), step_(roots[step]), four_steps_(Radix > 4 ? roots[4 * step] : step_) {}

  JARNEVON_DEVICE void apply(Complex<T> (&values)[Radix]) const {
    Complex<T> const two_steps = step_ * step_;
    Complex<T> const three_steps = two_steps * step_;
    Complex<T> factor = first_;
    // Written out in fours. Given a choice among the steps, newer compilers keep them in scratch memory or in LDS.
    JARNEVON_UNROLL
    for (int k = 0; k < Radix; k += 4) {
      if (k > 0) factor = factor * four_steps_;
      values[k] = values[k] * factor;
      if (k + 1 < Radix) values[k + 1] = values[k + 1] * (factor * step_);
      if (k + 2 < Radix) values[k + 2] = values[k + 2] * (factor * two_steps);
      if (k + 3 < Radix) values[k + 3] = values[k + 3] * (factor * three_steps);
    }
  }

 private:
  Complex<T> first_;
  Complex<T> step_;
  Complex<T> four_steps_;
};

}  // namespace jarnevon::detail
