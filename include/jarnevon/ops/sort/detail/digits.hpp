#pragma once

#include <algorithm>

#include <jarnevon/ops/sort/workload.hpp>

namespace jarnevon::detail {

/// A range that is empty still takes one pass, which copies.
constexpr int radix_passes(SortShape const& shape, int radix_bits) {
  int const bits = 8 * size_of(shape.type) - shape.skip_low_bits - shape.skip_high_bits;
  return std::max((bits + radix_bits - 1) / radix_bits, 1);
}

/// Flips bits of a key, to turn it into an unsigned number of the wanted order or back. The first pass encodes the keys
/// and the last decodes them, so that a digit is a shift and a mask.
template <class Bits>
struct KeyCode {
  static constexpr Bits top = ~(~Bits{0} >> 1);
  Bits low_flip = 0;   ///< For a key whose top bit is clear.
  Bits high_flip = 0;  ///< For the others. The two agree on the top bit.

  static constexpr KeyCode encoding(SortShape const& shape) {
    bool const is_unsigned = shape.type == Scalar::u32 || shape.type == Scalar::u64;
    Bits const reverse = shape.descending ? ~Bits{0} : 0;
    Bits const flip = (is_unsigned ? 0 : top) ^ reverse;
    return {flip, is_integer(shape.type) ? flip : ~reverse};
  }
  JARNEVON_HOST_DEVICE constexpr KeyCode inverse() const {
    return low_flip >= top ? KeyCode{high_flip, low_flip} : *this;
  }

  JARNEVON_HOST_DEVICE constexpr Bits operator()(Bits key) const { return key ^ (key < top ? low_flip : high_flip); }

  template <int Count>
  JARNEVON_DEVICE void apply(Bits (&keys)[Count]) const {
    if ((low_flip | high_flip) == 0) return;
    JARNEVON_UNROLL
    for (Bits& key : keys) key = (*this)(key);
  }

  /// The key whose code has the highest digit in every pass, so that it can fill up a tile.
  JARNEVON_HOST_DEVICE constexpr Bits last_key() const { return inverse()(~Bits{0}); }
};

struct Digit {
  int shift;
  unsigned mask;

  template <class Bits>
  JARNEVON_DEVICE unsigned operator()(Bits key) const {
    return static_cast<unsigned>(key >> shift) & mask;
  }
};

/// The digits of a sort, from the least significant.
struct KeyDigits {
  int radix_bits;
  int passes;
  int begin_bit;
  int end_bit;

  constexpr KeyDigits(SortShape const& shape, int bits)
      : radix_bits(bits),
        passes(radix_passes(shape, bits)),
        begin_bit(shape.skip_low_bits),
        end_bit(8 * size_of(shape.type) - shape.skip_high_bits) {}

  JARNEVON_HOST_DEVICE Digit operator[](int pass) const {
    int const first = begin_bit + pass * radix_bits;
    int const bits = end_bit - first < radix_bits ? end_bit - first : radix_bits;
    return {bits > 0 ? first : 0, (1U << bits) - 1};
  }
};

}  // namespace jarnevon::detail
