#pragma once

#include <string>

#include "tools/evaluate/evaluate.hpp"

namespace jarnevon::tools {

/// One HTML page: who wins where, how well each way of choosing does, and what to measure next.
std::string report(Context const& context, Table const& table, EvaluateRequest const& request);

}  // namespace jarnevon::tools
