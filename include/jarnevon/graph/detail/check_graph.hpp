#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/io/error.hpp>

/// What `GraphBuilder` refuses. Each message names the part at fault.
namespace jarnevon::detail {

/// No time or frequency is larger, which keeps sums finite and the integer program well scaled.
inline constexpr double max_graph_quantity = 1e12;

inline void check_quantity(double value, std::string const& what) {
  if (!(value >= 0 && value <= max_graph_quantity)) throw InputError(what + " must be a number from 0 to 1e12");
}

template <class T>
void check_names(std::vector<T> const& items, std::string T::* name, std::string const& kind) {
  std::set<std::string_view> seen;
  for (T const& item : items) {
    std::string const& text = item.*name;
    if (trim(text).empty()) throw InputError("one of the " + kind + " has no name");
    if (std::any_of(text.begin(), text.end(), [](unsigned char c) { return c < ' '; })) {
      throw InputError("a name among the " + kind + " holds a control character");
    }
    if (!seen.emplace(trim(text)).second) throw InputError("two " + kind + " are named " + in_quotes(text));
  }
}

inline void check_limits(GraphLimits const& limits) {
  if (limits.streams < 1 || limits.streams > max_graph_streams) {
    throw InputError("streams must be from 1 to " + std::to_string(max_graph_streams));
  }
  check_quantity(limits.event_us, "event_us");
}

inline void check_candidates(GraphParts const& parts, GraphOperation const& operation) {
  std::string const name = "operation " + in_quotes(operation.name);
  if (operation.candidates.empty()) throw InputError(name + " has no candidates");
  if (operation.candidates.size() > max_graph_candidates) {
    throw InputError(name + " has more than " + std::to_string(max_graph_candidates) + " candidates");
  }
  check_names(operation.candidates, &GraphCandidate::id, "candidates of " + name);
  GraphCandidate const* smallest = &operation.candidates.front();
  for (GraphCandidate const& candidate : operation.candidates) {
    std::string const where = name + ", candidate " + in_quotes(candidate.id) + ": ";
    check_quantity(candidate.time_us, where + "time_us");
    if (!(candidate.share > 0 && candidate.share <= 1)) throw InputError(where + "share must be above 0 and at most 1");
    if (candidate.workspace_bytes > std::size_t{1} << 50U) throw InputError(where + "workspace_bytes is over 2^50");
    if (candidate.workspace_bytes < smallest->workspace_bytes) smallest = &candidate;
    if (!candidate.setup) continue;
    GraphOperation const& setup = parts.operations[*candidate.setup];
    if (std::any_of(setup.candidates.begin(), setup.candidates.end(),
                    [](auto const& way) { return way.setup.has_value(); })) {
      throw InputError(where + "its set-up " + in_quotes(setup.name) + " may not have a set-up of its own");
    }
  }
  if (smallest->workspace_bytes > parts.limits.workspace_bytes) {
    throw InputError("the workspace limit of " + std::to_string(parts.limits.workspace_bytes) +
                     " bytes is impossible: " + name + " needs at least " + std::to_string(smallest->workspace_bytes) +
                     ", with candidate " + in_quotes(smallest->id));
  }
}

inline void check_control_flow(std::vector<GraphBlock> const& blocks) {
  auto const any_edge = [](BlockId /*from*/, BlockId /*to*/) { return true; };
  BlockSet const reached = reach(blocks, BlockId{0}, any_edge);
  BlockSet ends;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    std::string const name = "block " + in_quotes(blocks[i].name);
    check_quantity(blocks[i].frequency, name + ": frequency");
    if (!reached[i]) throw InputError(name + " cannot be reached from the first block, " + in_quotes(blocks[0].name));
    ends[i] = blocks[i].next.empty();
  }
  for (BlockId block : reverse_post_order(blocks)) {
    if ((reach(blocks, block, any_edge) & ends).any()) continue;
    std::vector<BlockId> path;
    for (; !has(path, block); block = blocks[block].next.front()) path.push_back(block);
    std::string cycle;
    for (auto at = std::find(path.begin(), path.end(), block); at != path.end(); ++at) {
      cycle += in_quotes(blocks[*at].name) + " -> ";
    }
    throw InputError("the cycle of blocks " + cycle + in_quotes(blocks[block].name) + " has no way out");
  }
}

/// `'reader' -> ... -> 'writer'`, where each reads what the one before writes; empty if no writer of `buffer` is
/// reached.
inline std::string chain_to_writer(Graph const& graph, OperationId reader, BufferId buffer) {
  std::vector<std::string> chains(graph.operations().size());
  chains[reader] = in_quotes(graph[reader].name);
  std::vector<OperationId> queue{reader};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    OperationId const from = queue[next];
    auto const& writes = graph[from].writes;
    if (has(writes, buffer) && from != reader) return chains[from];
    for (OperationId to{}; to < static_cast<int>(chains.size()); to = OperationId{to + 1}) {
      auto const& reads = graph[to].reads;
      if (!chains[to].empty() ||
          std::find_first_of(reads.begin(), reads.end(), writes.begin(), writes.end()) == reads.end()) {
        continue;
      }
      chains[to] = chains[from] + " -> " + in_quotes(graph[to].name);
      queue.push_back(to);
    }
  }
  return {};
}

/// Buffers from `first_ordering` on stand for explicit orderings, and are named after the operation that comes first.
inline void check_written_before_read(Graph const& graph, BufferId buffer, std::size_t first_ordering) {
  if (!graph[buffer].temporary || !liveness(graph, buffer).at_start[0]) return;
  bool const is_ordering = static_cast<std::size_t>(buffer) >= first_ordering;
  std::string const name = in_quotes(graph[buffer].name);
  auto const too_early = [&](std::string const& reader) {
    return InputError(is_ordering
                          ? reader + " is to run after " + name + ", which does not come before it on every path"
                          : reader + " reads the temporary " + name + " before anything writes it");
  };
  auto const leaves_unwritten = [&](BlockId from, BlockId /*to*/) {
    auto const& ids = graph[from].operations;
    return std::none_of(ids.begin(), ids.end(), [&](OperationId id) { return has(graph[id].writes, buffer); });
  };
  BlockSet const unwritten = reach(graph.blocks(), BlockId{0}, leaves_unwritten);
  for (BlockId const block : graph.block_order()) {
    if (!unwritten[block]) continue;
    for (OperationId const id : graph[block].operations) {
      if (has(graph[id].reads, buffer)) {
        std::string const chain = chain_to_writer(graph, id, buffer);
        std::string const reader = "operation " + in_quotes(graph[id].name);
        if (chain.empty()) throw too_early(reader);
        throw InputError("a cycle of dependences, " + chain + " -> " + in_quotes(graph[id].name) + ": " +
                         too_early(reader).what());
      }
      if (has(graph[id].writes, buffer)) break;
    }
    if (leaves_unwritten(block, block) && has(graph[block].condition, buffer)) {
      throw too_early("the branch of block " + in_quotes(graph[block].name));
    }
  }
}

}  // namespace jarnevon::detail
