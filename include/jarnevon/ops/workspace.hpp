#pragma once

#include <cstddef>
#include <span>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// Device memory that a call may overwrite: at least `Decision::workspace_bytes()`, aligned to 16 bytes.
using Workspace = std::span<std::byte>;

}  // namespace jarnevon
