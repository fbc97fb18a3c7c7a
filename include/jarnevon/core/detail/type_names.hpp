#pragma once

#include <string_view>
#include <type_traits>

#include <jarnevon/core/scalar.hpp>

// The core includes no GPU header, so it knows HIP's and CUDA's types by their names.
namespace jarnevon::detail {

/// As the compiler spells it.
template <class T>
constexpr auto cpp_name() {
  std::string_view name = __PRETTY_FUNCTION__;
  name.remove_prefix(name.find("T = ") + 4);
  return name.substr(0, name.rfind(']'));
}

template <class T>
constexpr bool is_called(std::string_view part) {
  return cpp_name<T>().find(part) != std::string_view::npos;
}

/// `hipError_t` or `cudaError_t`, which number their errors alike.
template <class T>
concept RuntimeError = std::is_enum_v<T> && (is_called<T>("hipError") || is_called<T>("cudaError"));

/// `scalar_of`, which also knows `__half` and the runtimes' bfloat16 types.
template <class T>
constexpr Scalar scalar_for() {
  if (scalar_of<T> != Scalar::custom || sizeof(T) != 2) return scalar_of<T>;
  if (is_called<T>("bfloat16")) return Scalar::bf16;
  return is_called<T>("half") || is_called<T>("Float16") ? Scalar::f16 : Scalar::custom;
}

}  // namespace jarnevon::detail
