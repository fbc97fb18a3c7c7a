#pragma once

#include <cstdlib>
#include <type_traits>
#include <vector>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail {

/// Sorts through the C library. Each `std::sort` would add a third of a second to every source with a `Selector`.
template <class T, class Before>
void sort_by(std::vector<T>& values, Before /*stateless*/) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (values.empty()) return;
  std::qsort(static_cast<void*>(values.data()), values.size(), sizeof(T), [](void const* one, void const* other) {
    auto const& left = *static_cast<T const*>(one);
    auto const& right = *static_cast<T const*>(other);
    return Before{}(left, right) ? -1 : int{Before{}(right, left)};
  });
}

}  // namespace jarnevon::detail
