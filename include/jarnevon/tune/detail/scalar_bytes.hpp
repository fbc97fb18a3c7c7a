#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include <jarnevon/backend/bfloat16.hpp>
#include <jarnevon/backend/half.hpp>
#include <jarnevon/core/buffers.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/tune/detail/agreement.hpp>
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

inline bool holds_integers(Scalar type) {
  return with_storage(type, []<class T>(T) { return std::is_integral_v<T>; });
}

inline std::size_t size_in_bytes(BufferInfo const& buffer) {
  return buffer.count * with_storage(buffer.type, [](auto value) { return sizeof value; });
}

inline std::vector<std::byte> random_bytes(Random& random, BufferInfo const& buffer) {
  if (!(buffer.least <= buffer.most)) throw InputError{"between() needs the least value first"};
  std::vector<std::byte> bytes(size_in_bytes(buffer));
  bool const is_integer = holds_integers(buffer.type);
  auto const least = std::llround(buffer.least);
  auto const most = std::llround(buffer.most);
  for (std::size_t i = 0; i < buffer.count; ++i) {
    auto const integer = is_integer ? random.integer(least, most) : 0;
    double const real = is_integer ? 0 : random.real(buffer.least, buffer.most);
    with_storage(buffer.type, [&]<class T>(T value) {
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(integer);
      } else {
        value = static_cast<T>(static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(real));
      }
      std::memcpy(&bytes[i * sizeof(T)], &value, sizeof(T));
    });
  }
  return bytes;
}

template <class T>
T element_of(std::span<std::byte const> bytes, std::size_t index) {
  std::array<std::byte, sizeof(T)> element{};
  std::memcpy(element.data(), &bytes[index * sizeof(T)], sizeof(T));
  return std::bit_cast<T>(element);
}

JARNEVON_NOINLINE inline double value_at(std::span<std::byte const> bytes, Scalar type, std::size_t index) {
  return with_storage(type, [&]<class T>(T) { return as_double(element_of<T>(bytes, index)); });
}

}  // namespace jarnevon::detail
