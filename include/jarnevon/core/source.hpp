#pragma once

#include <cstdint>
#include <string_view>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// The tier that decided. The first one with a usable candidate does, and scores of different tiers never mix.
enum class Source : std::uint8_t {
  pinned,     ///< The caller's explicit candidate, or a pin.
  measured,   ///< Rows for this device and workload.
  classes,    ///< Fitted from rows of other workloads.
  heuristic,  ///< The strategies' scorers.
};

constexpr std::string_view name_of(Source source) {
  switch (source) {
    case Source::pinned: return "pinned";
    case Source::measured: return "measured";
    case Source::classes: return "class";
    case Source::heuristic: break;
  }
  return "heuristic";
}

}  // namespace jarnevon
