#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/table/loaded.hpp>

namespace jarnevon {

/// Reads a table file. It takes no lock and writes nothing, so any number of processes can share the file.
JARNEVON_LOCAL LoadedTable load_table(std::string const& path);

/// Reads the bytes of a table file. They need not outlive the call.
JARNEVON_LOCAL LoadedTable load_table(std::span<std::byte const> bytes);

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/table/detail/load.hpp>
#endif
