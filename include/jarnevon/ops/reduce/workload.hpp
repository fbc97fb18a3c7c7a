#pragma once

#include <cstdint>
#include <type_traits>

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/requirements.hpp>
#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>
#include <jarnevon/ops/detail/call.hpp>

namespace jarnevon {

/// How a key names the operator. An operator type gives its own as `static constexpr ReduceOperator tag`.
enum class ReduceOperator : std::uint8_t { sum, min, max, custom };

struct Sum {
  static constexpr auto tag = ReduceOperator::sum;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return static_cast<T>(left + right);
  }
};

struct Min {
  static constexpr auto tag = ReduceOperator::min;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return right < left ? right : left;
  }
};

struct Max {
  static constexpr auto tag = ReduceOperator::max;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return left < right ? right : left;
  }
};

struct ReduceShape {
  std::int64_t n = 0;
  Scalar type = Scalar::f32;
  ReduceOperator op = ReduceOperator::sum;
  Hint element_bytes = {};  ///< Required for a custom type, and left out for any other.
  int alignment = 16;       ///< Of the input, in bytes. Not part of the key.
};

/// `*output` becomes `initial` combined with the `n` values at `input`. `T` is trivially copyable and
/// default-constructible, and `combine` is associative and commutative.
template <class T, class Combine = Sum>
struct ReduceArguments {
  T const* input = nullptr;
  std::int64_t n = 0;
  T* output = nullptr;
  T initial = {};
  Combine combine = {};
};

template <class T, class Combine>
ReduceShape workload_of(ReduceArguments<T, Combine> const& arguments) {
  static_assert(std::is_trivially_copyable_v<T>, "jarnevon: reduce needs a trivially copyable type");
  ReduceShape shape{arguments.n, scalar_of<T>, ReduceOperator::custom, {}, detail::alignment_of(arguments.input)};
  if constexpr (requires { shape.op = Combine::tag; }) shape.op = Combine::tag;
  if (shape.type == Scalar::custom) shape.element_bytes = static_cast<std::int64_t>(sizeof(T));
  return shape;
}

namespace detail {

constexpr int element_size(ReduceShape const& shape) {
  return shape.type == Scalar::custom ? static_cast<int>(shape.element_bytes.value_or(0)) : size_of(shape.type);
}

/// For a candidate with a fixed order of its own. Integer arithmetic is exact, so there every order is the canonical
/// one.
constexpr Determinism fixed_order_determinism(ReduceShape const& shape) {
  return is_integer(shape.type) ? Determinism::any_table : Determinism::run_to_run;
}

}  // namespace detail

}  // namespace jarnevon

JARNEVON_ADAPT_ENUM(jarnevon::ReduceOperator, sum, min, max, custom);
BOOST_HANA_ADAPT_STRUCT(jarnevon::ReduceShape, n, type, op, element_bytes, alignment);
