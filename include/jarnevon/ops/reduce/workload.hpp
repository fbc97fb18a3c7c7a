#pragma once

#include <cstdint>
#include <type_traits>

#include <jarnevon/backend/bfloat16.hpp>
#include <jarnevon/core/requirements.hpp>
#include <jarnevon/core/scalar.hpp>
#include <jarnevon/core/workload.hpp>
#include <jarnevon/ops/detail/call.hpp>

namespace jarnevon {

/// How a key names the operator. An operator type gives its own as `static constexpr ReduceOperator tag`.
enum class ReduceOperator : std::uint8_t { sum, min, max, custom };

namespace detail {

/// The larger or the smaller of two values, as IEEE 754's `maximum` and `minimum` define them: a NaN wins, and -0 is
/// below +0. Comparing with `<` alone would make the result depend on the order of the values.
template <bool Larger, class T>
JARNEVON_HOST_DEVICE T extreme(T const& left, T const& right) {
  if constexpr (std::is_floating_point_v<T> || (scalar_of<T> != Scalar::custom && !std::is_integral_v<T>)) {
    using Real = std::conditional_t<std::is_floating_point_v<T>, T, float>;
    auto const first = static_cast<Real>(left);
    auto const second = static_cast<Real>(right);
    bool const is_tie_for_right = first == second && (__builtin_copysignf(1, static_cast<float>(first)) < 0) == Larger;
    bool const is_nan = second != second;  // NOLINT(misc-redundant-expression)
    return (Larger ? first < second : second < first) || is_nan || is_tie_for_right ? right : left;
  } else {
    return (Larger ? left < right : right < left) ? right : left;
  }
}

}  // namespace detail

/// Any NaN makes the sum NaN. It is -0 only if every value is.
struct Sum {
  static constexpr auto tag = ReduceOperator::sum;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return static_cast<T>(left + right);
  }
};

/// Any NaN makes the minimum NaN, and -0 is below +0.
struct Min {
  static constexpr auto tag = ReduceOperator::min;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return detail::extreme<false>(left, right);
  }
};

/// Any NaN makes the maximum NaN, and +0 is above -0.
struct Max {
  static constexpr auto tag = ReduceOperator::max;
  template <class T>
  JARNEVON_HOST_DEVICE T operator()(T const& left, T const& right) const {
    return detail::extreme<true>(left, right);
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

/// With its eight bits, a sum of bfloat16 would soon stop growing. So it is made in `float`, and rounded once.
template <class T, class Combine>
inline constexpr bool sums_in_float = scalar_of<T> == Scalar::bf16 && std::is_same_v<Combine, Sum>;

constexpr int partial_size(ReduceShape const& shape) {
  return shape.type == Scalar::bf16 && shape.op == ReduceOperator::sum ? 4 : element_size(shape);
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
