#pragma once

#include <string>
#include <vector>

#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// Replaces all classes of `table` with ones fitted to its rows, and leaves it normalized. An operation that the
/// program lacks is taken as its rows show it. Returns a line for each operation and device that has classes now.
///
/// The same rows give the same classes, on any machine.
std::vector<std::string> fit(Context const& context, Table& table);

}  // namespace jarnevon::tools
