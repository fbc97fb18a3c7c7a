#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "code_object.hpp"

namespace simulator {

using Extent = std::array<U32, 3>;

struct Launch {
  CodeObject* code;
  Kernel const* kernel;
  Extent grid;
  Extent workgroup;
  std::size_t dynamic_lds_bytes;
  std::vector<std::byte> arguments;
};

/// The bytes of LDS that each workgroup of a launch has.
std::size_t lds_bytes(Launch const& launch);

/// Runs every workgroup. Without a seed they run one by one. With one, several are resident, they start in a shuffled
/// order, and their waves take short turns at random.
Counts run(Launch const& launch);

}  // namespace simulator
