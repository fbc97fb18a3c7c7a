#pragma once

#include <cstdint>

#include <jarnevon/core/enum.hpp>

namespace jarnevon {

/// Whose rows and classes may serve a device where it has none of its own. Each level includes the one before.
enum class Borrow : std::uint8_t {
  none,
  architecture,  ///< Devices of the same architecture and subgroup size.
  vendor,        ///< Devices of the same vendor and subgroup size.
};

}  // namespace jarnevon

JARNEVON_ADAPT_ENUM(jarnevon::Borrow, none, architecture, vendor);
