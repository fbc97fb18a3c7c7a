#pragma once

#include <cstddef>
#include <span>

namespace jarnevon {

/// Device memory that a call may overwrite: at least `Decision::workspace_bytes()`, aligned to 16 bytes.
using Workspace = std::span<std::byte>;

}  // namespace jarnevon
