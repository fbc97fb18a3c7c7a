#pragma once

#include <concepts>
#include <type_traits>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail::host {

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility,bugprone-macro-parentheses): the constructors are inherited.
/// A 16-bit float as kernels use it: it converts to and from `float`, and rounds the result of each operation.
template <class Self, class Storage>
struct NarrowFloat {
  NarrowFloat() = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  NarrowFloat(T value) : stored(static_cast<float>(value)) {}

  operator float() const { return static_cast<float>(stored); }

  // Templates, so that with a `float` on one side the built-in operator is the only match.
#define JARNEVON_OPERATOR(op)                                     \
  template <std::same_as<Self> T>                                 \
  friend Self operator op(T left, T right) {                      \
    return static_cast<float>(left) op static_cast<float>(right); \
  }                                                               \
  friend Self& operator op## = (Self & left, Self right) { return left = left op right; }
  JARNEVON_OPERATOR(+)
  JARNEVON_OPERATOR(-)
  JARNEVON_OPERATOR(*)
  JARNEVON_OPERATOR(/)
#undef JARNEVON_OPERATOR
  friend Self operator-(Self value) { return -static_cast<float>(value); }

  Storage stored;
};
// NOLINTEND(bugprone-crtp-constructor-accessibility,bugprone-macro-parentheses)

}  // namespace jarnevon::detail::host
