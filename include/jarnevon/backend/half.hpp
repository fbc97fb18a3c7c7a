#pragma once

#include <cstdint>

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/scalar.hpp>

namespace jarnevon {

/// An IEEE 16-bit float for storage, with the layout of `__half`. Arithmetic happens in `float`.
class Half {
 public:
  Half() = default;

  /// Rounds to nearest, ties to even.
  JARNEVON_HOST_DEVICE explicit Half(float value) {
#if defined(__HIP_DEVICE_COMPILE__)
    bits_ = __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
#elif defined(__CUDA_ARCH__)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits_) : "f"(value));
#else
    auto const word = __builtin_bit_cast(std::uint32_t, value);
    auto const magnitude = word & 0x7fffffffU;
    std::uint32_t narrow = 0;
    if (magnitude >= 0x47800000U) {  // 2^16 or more, or NaN.
      narrow = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
    } else if (magnitude < 0x38800000U) {  // Subnormal. Floats near 0.5 have the same spacing, so the sum rounds.
      narrow = __builtin_bit_cast(std::uint32_t, __builtin_fabsf(value) + 0.5F) - 0x3f000000U;
    } else {
      narrow = (magnitude - exponent_shift + 0xfffU + (magnitude >> 13 & 1U)) >> 13;
    }
    bits_ = static_cast<std::uint16_t>(narrow | (word >> 16 & 0x8000U));
#endif
  }

  JARNEVON_HOST_DEVICE explicit operator float() const {
#if defined(__HIP_DEVICE_COMPILE__)
    return static_cast<float>(__builtin_bit_cast(_Float16, bits_));
#elif defined(__CUDA_ARCH__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits_));
    return value;
#else
    std::uint32_t const magnitude = bits_ & 0x7fffU;
    auto const word = (magnitude << 13) + (magnitude >= 0x7c00U ? 2 * exponent_shift : exponent_shift);
    float const value = magnitude < 0x400U ? static_cast<float>(magnitude) * 0x1p-24F : __builtin_bit_cast(float, word);
    return magnitude == bits_ ? value : -value;
#endif
  }

 private:
  /// The difference of the two formats' exponent biases, at its place in a `float`.
  static constexpr std::uint32_t exponent_shift = (127U - 15U) << 23;

  std::uint16_t bits_;
};

template <>
inline constexpr Scalar scalar_of<Half> = Scalar::f16;

}  // namespace jarnevon
