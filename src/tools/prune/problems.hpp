#pragma once

#include <vector>

#include "tools/prune/prune.hpp"

namespace jarnevon::tools {

/// The problem of each operation that the request selects. There is at least one, and `table` must outlive them.
std::vector<portfolio::Request> pruning_problems(Context const& context, Table const& table,
                                                 PruneRequest const& request);

}  // namespace jarnevon::tools
