#pragma once

#include <type_traits>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon_scope {
struct Mark;
}

namespace jarnevon::detail {

/// Inside a namespace, the macros that adapt a type would give dozens of errors. Endless recursion is fatal, so this
/// gives one, and the compiler quotes its line.
template <bool IsGlobal, int Depth = 0>
// clang-format off
struct AdaptMacrosMustStandOutsideEveryNamespace : AdaptMacrosMustStandOutsideEveryNamespace<false, Depth + 1> {};  // jarnevon: move the macro out of the namespace
// clang-format on
template <>
struct AdaptMacrosMustStandOutsideEveryNamespace<true> {};

}  // namespace jarnevon::detail

#define JARNEVON_DEMAND_GLOBAL_SCOPE                                                           \
  namespace jarnevon_scope {                                                                   \
  struct Mark;                                                                                 \
  }                                                                                            \
  static_assert(std::is_empty_v<::jarnevon::detail::AdaptMacrosMustStandOutsideEveryNamespace< \
                    std::is_same_v<jarnevon_scope::Mark, ::jarnevon_scope::Mark>>>);
