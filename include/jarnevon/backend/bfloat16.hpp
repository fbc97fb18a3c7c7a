#pragma once

#include <cstdint>

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/scalar.hpp>

namespace jarnevon {

/// The upper half of a `float`, for storage, with the layout of `hip_bfloat16`. Arithmetic happens in `float`.
class BFloat16 {
 public:
  BFloat16() = default;

  /// Rounds to nearest, ties to even.
  JARNEVON_HOST_DEVICE explicit BFloat16(float value) {
    auto const word = __builtin_bit_cast(std::uint32_t, value);
    bool const is_nan = (word & 0x7fffffffU) > 0x7f800000U;  // Rounding could turn it into infinity, or zero.
    bits_ = static_cast<std::uint16_t>((is_nan ? word | 0x400000U : word + 0x7fffU + (word >> 16 & 1U)) >> 16);
  }

  JARNEVON_HOST_DEVICE explicit operator float() const { return __builtin_bit_cast(float, std::uint32_t{bits_} << 16); }

 private:
  std::uint16_t bits_;
};

template <>
inline constexpr Scalar scalar_of<BFloat16> = Scalar::bf16;

}  // namespace jarnevon
