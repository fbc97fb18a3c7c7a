#pragma once

#include <cstddef>
#include <cstdlib>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/attributes.hpp>

// Stable sorts that share one body, the C library's. Each `std::stable_sort` would take half a second to compile.
namespace jarnevon::detail {

/// The numbers below `count`, in the order of `compare`.
JARNEVON_NOINLINE inline std::vector<std::size_t> sorted_places(std::size_t count,
                                                                int (*compare)(void const*, void const*, void*),
                                                                void* context) {
  std::vector<std::size_t> places(count);
  for (std::size_t place = 0; place < count; ++place) places[place] = place;
  if (count > 1) qsort_r(places.data(), count, sizeof(std::size_t), compare, context);
  return places;
}

/// Moves the value at `sources[place]` to each place, along each cycle of the order, so that it needs no second copy.
template <class T>
void rearrange(std::vector<T>& values, std::vector<std::size_t> sources) {
  for (std::size_t start = 0; start < values.size(); ++start) {
    auto at = start;
    for (; sources[at] != start; at = std::exchange(sources[at], at)) std::swap(values[at], values[sources[at]]);
    sources[at] = at;
  }
}

template <class T, class Before>
void sort_by(std::vector<T>& values, Before const& before) {
  auto precedes = [&](std::size_t one, std::size_t other) {
    return one < other ? !before(values[other], values[one]) : before(values[one], values[other]);
  };
  auto const compare = [](void const* one, void const* other, void* context) {
    auto const& test = *static_cast<decltype(precedes)*>(context);
    return test(*static_cast<std::size_t const*>(one), *static_cast<std::size_t const*>(other)) ? -1 : 1;
  };
  rearrange(values, sorted_places(values.size(), compare, &precedes));
}

template <class T, class Key>
void sort_by_key(std::vector<T>& values, Key const& key) {
  sort_by(values, [&](T const& one, T const& other) { return key(one) < key(other); });
}

}  // namespace jarnevon::detail
