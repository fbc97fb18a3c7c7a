#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>
#include <jarnevon/ops/detail/call.hpp>

namespace jarnevon {

struct SortShape {
  std::int64_t n = 0;
  Scalar type = Scalar::u32;  ///< Of the keys.
  int value_bytes = 0;        ///< 0 sorts keys alone.
  bool descending = false;
  int skip_low_bits = 0;   ///< `begin_bit`.
  int skip_high_bits = 0;  ///< The key's width less `end_bit`, so that the default suits every type.
  int alignment = 16;      ///< The least among the arrays, in bytes. Not part of the key.
  bool in_place = false;   ///< Whether an output is also its input. Not part of the key.
};

/// A stable sort of `n` keys, and of a value beside each unless `Value` is void. Each output either is its input or
/// does not overlap it.
///
/// Floating-point keys follow IEEE 754's total order: -NaN, -infinity, ..., -0, +0, ..., infinity, NaN. Only the bits
/// from `begin_bit` up to `end_bit` are compared, after the key has been mapped to an unsigned number of the same
/// order.
template <class Key, class Value = void>
struct SortArguments {
  Key const* keys = nullptr;
  std::int64_t n = 0;
  Key* sorted_keys = nullptr;
  Value const* values = nullptr;
  Value* sorted_values = nullptr;
  bool descending = false;
  int begin_bit = 0;
  int end_bit = 8 * sizeof(Key);
};

template <class Key, class Value>
SortShape workload_of(SortArguments<Key, Value> const& arguments) {
  static_assert(std::is_arithmetic_v<Key> && (sizeof(Key) == 4 || sizeof(Key) == 8),
                "jarnevon: sort needs integer or floating-point keys of 32 or 64 bits");
  SortShape shape{
      .n = arguments.n,
      .type = scalar_of<Key>,
      .descending = arguments.descending,
      .skip_low_bits = arguments.begin_bit,
      .skip_high_bits = 8 * static_cast<int>(sizeof(Key)) - arguments.end_bit,
      .alignment = std::min(detail::alignment_of(arguments.keys), detail::alignment_of(arguments.sorted_keys)),
      .in_place = arguments.keys == arguments.sorted_keys};
  if constexpr (!std::is_void_v<Value>) {
    static_assert(std::is_trivially_copyable_v<Value> && alignof(Value) >= 4,
                  "jarnevon: sort needs trivially copyable values that are aligned to 4 bytes");
    shape.value_bytes = sizeof(Value);
    shape.alignment = std::min(
        {shape.alignment, detail::alignment_of(arguments.values), detail::alignment_of(arguments.sorted_values)});
    shape.in_place |= arguments.values == arguments.sorted_values;
  }
  return shape;
}

namespace detail {

/// The arrays as kernels see them: keys as unsigned bit patterns, and values as runs of 32-bit words. Everything else
/// is a run-time value, so two sets of kernels serve every sort.
template <class Bits>
struct SortArrays {
  Bits const* keys;
  Bits* sorted_keys;
  unsigned const* values;
  unsigned* sorted_values;
};

template <class Key>
using KeyBits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;

template <class Key, class Value>
SortArrays<KeyBits<Key>> arrays_of(SortArguments<Key, Value> const& arguments) {
  return {reinterpret_cast<KeyBits<Key> const*>(arguments.keys), reinterpret_cast<KeyBits<Key>*>(arguments.sorted_keys),
          reinterpret_cast<unsigned const*>(arguments.values), reinterpret_cast<unsigned*>(arguments.sorted_values)};
}

}  // namespace detail

}  // namespace jarnevon

BOOST_HANA_ADAPT_STRUCT(jarnevon::SortShape, n, type, value_bytes, descending, skip_low_bits, skip_high_bits, alignment,
                        in_place);
