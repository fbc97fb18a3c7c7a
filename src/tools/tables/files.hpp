#pragma once

#include <cstdint>
#include <string>

#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// The text of a file.
std::string read_text(std::string const& path);

/// Replaces a file atomically.
void write_text(std::string const& path, std::string const& text);

enum class OnMalformed : std::uint8_t {
  notify,  ///< For reading: the other rows serve.
  refuse,  ///< For writing the table out again, which would lose the row.
};

/// A normalized table.
Table open_table(Context const& context, std::string const& path, OnMalformed on_malformed = OnMalformed::notify);

/// Writes what `fit` or `prune` made of `source`. It refuses to replace a table of other measurements.
void write_derived_table(std::string const& path, Table const& source, Table derived);

}  // namespace jarnevon::tools
