#pragma once

#include <jarnevon/core/detail/operation/searched.hpp>

// What a tuner and the sources that it writes for a search agree on.
namespace jarnevon::detail {

template <class Op>
using SearchedConfig = typename Searched<Op>::Strategy;

template <class Op, Word... Point>
auto launch_point(SearchedConfig<Op> const& config, typename Op::Arguments const& arguments) {
  constexpr Word point[] = {Point...};
  constexpr auto kernel = Searched<Op>::config_at(point);
  return Op::launch(Candidate<kernel>{}, config, arguments);
}

}  // namespace jarnevon::detail

/// Defines the function `symbol`, which hands out the launch of a point, whose parameters that are read at run time are
/// 0.
#define JARNEVON_SEARCHED_KERNEL(symbol, ...)                             \
  extern "C" __attribute__((visibility("default"))) void symbol(          \
      decltype(&::jarnevon::detail::launch_point<__VA_ARGS__>)& launch) { \
    launch = ::jarnevon::detail::launch_point<__VA_ARGS__>;               \
  }
