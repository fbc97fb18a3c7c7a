#pragma once

#include <optional>
#include <string>

#include <jarnevon/graph/detail/verify_block.hpp>
#include <jarnevon/graph/detail/verify_paths.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>

namespace jarnevon {

/// Why the plan is wrong, or nothing if it is right: along every path each operation runs on the values that it has in
/// program order, in any interleaving of the streams, within the limits. It shares no code with the planner.
inline std::optional<std::string> find_fault(Graph const& graph, Plan const& plan) {
  if (plan.blocks.size() != graph.blocks().size()) return "the plan and the graph have different numbers of blocks";
  for (BlockId const block : graph.block_order()) {
    if (auto const fault = detail::BlockVerifier{graph, plan.blocks[block]}.fault()) {
      return "in block '" + graph[block].name + "', " + *fault;
    }
  }
  return detail::PathVerifier{graph, plan}.fault();
}

}  // namespace jarnevon
