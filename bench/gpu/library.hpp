#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/space.hpp>
#include <jarnevon/tune/tunable.hpp>

// What the wrappers of vendor libraries share.
namespace bench {

namespace jv = jarnevon;

/// A baseline's only candidate.
struct Library {
  static constexpr std::string_view name = "library";

  template <class Workload>
  constexpr jv::Score score(Workload const& /*workload*/, jv::Device const& /*device*/) const {
    return {0, "the only candidate"};
  }
};

/// In each of these libraries, 0 is success.
template <class Status>
void check(Status status, char const* call) {
  if (status == Status{}) return;
  throw jv::BackendError{call + (" failed with status " + std::to_string(static_cast<int>(status)))};
}

/// Owns what a library's handle points to.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

using Scratch = jv::backend::Buffer<std::byte>;

inline Scratch scratch(std::size_t bytes) {
  return jv::detail::or_throw<jv::BackendError>(Scratch::uninitialised(bytes));
}

}  // namespace bench
