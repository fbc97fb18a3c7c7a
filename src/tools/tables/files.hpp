#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <jarnevon/table/detail/file/write.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// The text of a file.
std::string read_text(std::string const& path);

enum class OnMalformed : std::uint8_t {
  notify,  ///< For reading: the other rows serve.
  refuse,  ///< For writing the table out again, which would lose the row.
};

/// A normalized table.
Table open_table(Context const& context, std::string const& path, OnMalformed on_malformed = OnMalformed::notify);

/// `update_table`, which also fits those classes again whose rows the edit has changed.
void save_table(Context const& context, std::string const& path, std::function<void(Table&)> const& edit,
                MayDrop const& may_drop = {});

/// Writes what `fit` or `prune` made of `source`. It replaces only what can be made from `source` again.
void write_derived_table(std::string const& path, Table const& source, Table derived);

}  // namespace jarnevon::tools
