#pragma once

#include <jarnevon/core/detail/language.hpp>

// Compilers drop the warnings of system headers, which ours are once they are installed. The pragma makes this file a
// system header in every build, so that -Wpedantic accepts the line marker, and the marker makes it an ordinary one.
#pragma GCC system_header
// clang-format off
# 8 __FILE__
// clang-format on

namespace jarnevon::detail {

/// Makes the compiler print the message of the deprecated function `Mistake::report`.
template <class Mistake>
constexpr void warn_of() {
  Mistake::report();
}

}  // namespace jarnevon::detail
