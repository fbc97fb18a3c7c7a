#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <jarnevon/table/detail/classes/packed.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon {

namespace detail {

/// Changes with the layout of the packed types. A header that `jarnevon embed` wrote checks it.
inline constexpr int packed_version = 4;

/// A candidate that gave a wrong result on a device from which `device` has learnt.
struct Suspect {
  std::string_view operation;
  std::string_view device;
  Variant variant;
};

}  // namespace detail

/// A table as look-up reads it. `jarnevon embed` writes one as constexpr data, and `load_table` builds one from a file.
struct PackedTable {
  std::span<detail::PackedRows const> groups = {};      ///< For the library.
  Summary summary = {};                                 ///< Of the profile that it was tuned from, if any.
  std::span<detail::PackedClasses const> classes = {};  ///< For the library.
  std::span<detail::Suspect const> suspects = {};       ///< For the library.

  /// Distinct combinations of operation, device and workload.
  constexpr std::size_t problems() const {
    std::size_t count = 0;
    for (auto const& group : groups) count += group.problems();
    return count;
  }
};

}  // namespace jarnevon
