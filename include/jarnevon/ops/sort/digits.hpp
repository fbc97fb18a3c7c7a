#pragma once

#include <algorithm>
#include <type_traits>

#include <jarnevon/ops/sort/workload.hpp>

namespace jarnevon::detail {

/// A range that is empty still takes one pass, which copies.
constexpr int radix_passes(SortShape const& shape, int radix_bits) {
  int const bits = 8 * size_of(shape.type) - shape.skip_low_bits - shape.skip_high_bits;
  return std::max((bits + radix_bits - 1) / radix_bits, 1);
}

/// Takes one pass's digit from a key. Keys stay as they are in memory: the flips put the digit in the wanted order.
template <class Bits>
struct Digit {
  int shift;
  unsigned mask;
  unsigned flip;           ///< For a key whose top bit is clear.
  unsigned negative_flip;  ///< For the others.

  JARNEVON_HOST_DEVICE unsigned operator()(Bits key) const {
    bool const negative = static_cast<std::make_signed_t<Bits>>(key) < 0;
    return (static_cast<unsigned>(key >> shift) ^ (negative ? negative_flip : flip)) & mask;
  }
};

/// The digits of a sort, from the least significant.
template <class Bits>
class Digits {
 public:
  Digits(SortShape const& shape, int radix_bits)
      : radix_bits_(radix_bits),
        passes_(radix_passes(shape, radix_bits)),
        begin_(shape.skip_low_bits),
        end_(width - shape.skip_high_bits) {
    constexpr Bits sign = Bits{1} << (width - 1);
    bool const is_unsigned = shape.type == Scalar::u32 || shape.type == Scalar::u64;
    Bits const reverse = shape.descending ? ~Bits{0} : 0;
    flip_ = (is_unsigned ? 0 : sign) ^ reverse;
    negative_flip_ = is_integer(shape.type) ? flip_ : ~reverse;
    last_key_ = shape.descending && !is_integer(shape.type) ? ~negative_flip_ : ~flip_;
  }

  JARNEVON_HOST_DEVICE int radix_bits() const { return radix_bits_; }
  JARNEVON_HOST_DEVICE int passes() const { return passes_; }

  /// It has the highest digit in every pass, so it can fill up a tile.
  JARNEVON_HOST_DEVICE Bits last_key() const { return last_key_; }

  JARNEVON_HOST_DEVICE Digit<Bits> operator[](int pass) const {
    int const first = begin_ + pass * radix_bits_;
    int const bits = end_ - first < radix_bits_ ? end_ - first : radix_bits_;
    int const shift = first % width;  // An empty range may begin past the last bit.
    return {shift, (1U << bits) - 1, static_cast<unsigned>(flip_ >> shift),
            static_cast<unsigned>(negative_flip_ >> shift)};
  }

 private:
  static constexpr int width = 8 * sizeof(Bits);
  int radix_bits_;
  int passes_;
  int begin_;
  int end_;
  Bits flip_;
  Bits negative_flip_;
  Bits last_key_;
};

}  // namespace jarnevon::detail
