#pragma once

#include <cstddef>
#include <span>

#include <jarnevon/table/detail/classes/packed.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon {

namespace detail {

/// The headers that the first release generated check this.
inline constexpr int packed_version = 1;

}  // namespace detail

/// A table as look-up reads it. `jarnevon embed` writes one as constexpr data, and `load_table` builds one from a file.
struct PackedTable {
  std::span<detail::Sheet const> sheets = {};           ///< For the library.
  Summary summary = {};                                 ///< Of the profile that it was tuned from, if any.
  std::span<detail::PackedClasses const> classes = {};  ///< For the library.

  /// Distinct combinations of operation, device and workload.
  constexpr std::size_t problems() const {
    std::size_t count = 0;
    for (auto const& sheet : sheets) count += sheet.problems();
    return count;
  }
};

}  // namespace jarnevon
