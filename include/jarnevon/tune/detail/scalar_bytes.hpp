#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include <jarnevon/backend/bfloat16.hpp>
#include <jarnevon/backend/half.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/tune/random.hpp>

// Buffers whose element type is known only at run time.
namespace jarnevon::detail {

/// Calls `visit` with a value of the type that stores `type`.
template <class Visitor>
auto with_storage(Scalar type, Visitor const& visit) {
  switch (type) {
    case Scalar::f16: return visit(Half{});
    case Scalar::bf16: return visit(BFloat16{});
    case Scalar::f32: return visit(float{});
    case Scalar::f64: return visit(double{});
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::u8: return visit(std::uint8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    case Scalar::i64: return visit(std::int64_t{});
    case Scalar::u64: return visit(std::uint64_t{});
    case Scalar::custom: break;
  }
  throw InputError{"the fixture cannot make or compare values of a custom type"};
}

/// Reals from -1 to 1, or whole numbers from 0 to 100.
inline std::vector<std::byte> random_bytes(Random& random, Scalar type, std::size_t count) {
  return with_storage(type, [&]<class T>(T) {
    std::vector<std::byte> bytes(count * sizeof(T));
    for (std::size_t i = 0; i < count; ++i) {
      auto const value = std::is_integral_v<T> ? static_cast<T>(static_cast<float>(random.integer(0, 100)))
                                               : static_cast<T>(static_cast<float>(random.real(-1, 1)));
      std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
    }
    return bytes;
  });
}

inline double element_of(std::span<std::byte const> bytes, Scalar type, std::size_t index) {
  return with_storage(type, [&]<class T>(T value) {
    std::memcpy(reinterpret_cast<std::byte*>(&value), &bytes[index * sizeof(T)], sizeof(T));
    return static_cast<double>(static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(value));
  });
}

}  // namespace jarnevon::detail
