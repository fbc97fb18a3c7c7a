#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include <jarnevon/core/enum.hpp>

namespace jarnevon {

/// What a call asks for, and what a candidate offers. Each level includes the ones before it.
enum class Determinism : std::uint8_t {
  none,
  run_to_run,  ///< The same bits each time this candidate runs on this device.
  any_table,   ///< The same bits whichever table is loaded: the operation's one canonical order of arithmetic.
};

/// What a call demands of the candidate that serves it.
struct Requirements {
  std::size_t max_workspace_bytes = std::numeric_limits<std::size_t>::max();
  Determinism determinism = Determinism::none;
  /// The id of the only acceptable candidate. If that one cannot run, the decision is an error.
  std::string_view candidate = {};
};

}  // namespace jarnevon

JARNEVON_ADAPT_ENUM(jarnevon::Determinism, none, run_to_run, any_table);
