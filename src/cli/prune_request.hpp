#pragma once

#include <vector>

#include <jarnevon/optimize/detail/portfolio/request.hpp>
#include <jarnevon/table/detail/table.hpp>

#include "prune.hpp"

namespace jarnevon::cli {

/// The options alone, checked: a request that has no targets yet.
detail::portfolio::Request parse_request(PruneCommand const& command);

/// `options` for each operation that the command selects. There is at least one, and `table` must outlive them.
std::vector<detail::portfolio::Request> make_requests(Context const& context, PruneCommand const& command,
                                                      detail::portfolio::Request const& options,
                                                      detail::Table const& table);

}  // namespace jarnevon::cli
