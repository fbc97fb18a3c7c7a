#pragma once

#include <optional>
#include <string>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/schedule_result.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// A graph's JSON file, and what replaces or adds to its settings.
struct GraphRequest {
  std::string graph = {};
  std::string device = {};
  std::string table = {};
  std::string profile = {};
  std::optional<int> streams = {};
  std::optional<std::size_t> workspace_bytes = {};
};

/// docs/planning.md gives the schema.
Graph read_graph(Context const& context, GraphRequest const& request);

/// `jarnevon::schedule`, compiled once.
Schedule plan_graph(Graph const& graph, ScheduleOptions const& options);

}  // namespace jarnevon::tools
