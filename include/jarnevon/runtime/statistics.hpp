#pragma once

#include <cstdint>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// Whether tables are doing their job. All but `unmemoized` count distinct problems (operation, device, key), not
/// calls.
struct Statistics {
  std::uint64_t loaded = 0;       ///< In the tables of JARNEVON_TABLE.
  std::uint64_t shapes = 0;       ///< Looked up: `matched` + `fellback`.
  std::uint64_t matched = 0;      ///< Served by a measured row.
  std::uint64_t fellback = 0;     ///< Served by any other tier.
  std::uint64_t invalidated = 0;  ///< Those for which an invalid row had to be skipped.
  bool lower_bound = false;       ///< There were more problems than are tracked, so the true counts are higher.
  std::uint64_t unmemoized = 0;   ///< Calls that were worked out in full because a selector's memo had no room.
};

}  // namespace jarnevon
