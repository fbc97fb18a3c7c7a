#pragma once

#include <jarnevon/graph/graph.hpp>

#include "schedule.hpp"

namespace jarnevon::cli {

/// The command's graph, with its options applied. docs/planning.md gives the schema.
Graph read_graph(Context const& context, ScheduleCommand const& command);

}  // namespace jarnevon::cli
