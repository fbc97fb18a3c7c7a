#pragma once

#include <type_traits>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/core/detail/type_names.hpp>

namespace jarnevon::detail {

/// Runs a user's launch, which returns nothing, a `Status` or a `hipError_t`.
template <class Launch>
Status status_of_launch(Launch const& launch) {
  using Outcome = decltype(launch());
  if constexpr (std::is_void_v<Outcome>) {
    launch();
    return driver::last_launch_status();
  } else if constexpr (RuntimeError<Outcome>) {
    auto const error = launch();
    switch (static_cast<int>(error)) {
      case 0: return {};
      case 9: return declined("the runtime refuses its grid, block or shared memory");
      case 701: return declined("it needs more registers than the GPU has");
      case 801: return declined("the launcher does not support it");
      default: return driver::status_of(error);
    }
  } else {
    return launch();
  }
}

}  // namespace jarnevon::detail
