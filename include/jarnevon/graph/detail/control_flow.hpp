#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <vector>

#include <jarnevon/graph/graph.hpp>

namespace jarnevon::detail {

using BlockSet = std::bitset<max_graph_blocks>;

template <class T>
bool has(std::vector<T> const& values, T value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

/// `start`, and the blocks that it reaches by the edges for which `follow(from, to)` holds.
template <class Follow>
BlockSet reach(std::vector<GraphBlock> const& blocks, BlockId start, Follow const& follow) {
  BlockSet seen;
  seen.set(start);
  for (std::vector<BlockId> open{start}; !open.empty();) {
    BlockId const from = open.back();
    open.pop_back();
    for (BlockId const to : blocks[from].next) {
      if (seen[to] || !follow(from, to)) continue;
      seen.set(to);
      open.push_back(to);
    }
  }
  return seen;
}

/// The blocks that the first one reaches, in reverse post-order.
inline std::vector<BlockId> reverse_post_order(std::vector<GraphBlock> const& blocks) {
  std::vector<BlockId> order;
  std::vector<std::size_t> edges_taken(blocks.size());
  BlockSet seen{1};
  for (std::vector<BlockId> path{BlockId{0}}; !path.empty();) {
    auto const& next = blocks[path.back()].next;
    std::size_t const taken = edges_taken[path.back()]++;
    if (taken == next.size()) {
      order.push_back(path.back());
      path.pop_back();
    } else if (BlockId const to = next[next.size() - 1 - taken]; !seen[to]) {
      seen.set(to);
      path.push_back(to);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

struct Loop {
  BlockId head{};
  BlockSet body{};
};

/// One loop for each block that a back edge returns to, outer loops first.
inline std::vector<Loop> find_loops(Graph const& graph) {
  std::vector<Loop> loops;
  BlockSet earlier;
  for (BlockId const head : graph.block_order()) {
    auto const stays = [&](BlockId /*from*/, BlockId to) { return !earlier[to]; };
    BlockSet const ahead = reach(graph.blocks(), head, stays);
    Loop loop{head};
    for (BlockId const block : graph.block_order()) {
      if (!ahead[block]) continue;
      auto const returns = [&](BlockId to) { return !earlier[to] && reach(graph.blocks(), to, stays)[head]; };
      loop.body[block] = std::any_of(graph[block].next.begin(), graph[block].next.end(), returns);
    }
    if (loop.body.any()) loops.push_back(loop);
    earlier.set(head);
  }
  return loops;
}

/// The blocks at whose start, and after whose last operation, a buffer's contents may still be read.
struct Liveness {
  BlockSet at_start{};
  BlockSet at_end{};
};

inline Liveness liveness(Graph const& graph, BufferId buffer) {
  BlockSet reads_first;
  BlockSet touches;
  for (BlockId const block : graph.block_order()) {
    for (OperationId const id : graph[block].operations) {
      if (touches[block]) break;
      reads_first[block] = has(graph[id].reads, buffer);
      touches[block] = reads_first[block] || has(graph[id].writes, buffer);
    }
  }
  Liveness live;
  for (bool grew = true; grew;) {
    BlockSet const before = live.at_start;
    for (BlockId const id : graph.block_order()) {
      GraphBlock const& block = graph[id];
      live.at_end[id] = has(block.condition, buffer) || (block.next.empty() && !graph[buffer].temporary) ||
                        std::any_of(block.next.begin(), block.next.end(), [&](BlockId to) { return before[to]; });
    }
    live.at_start = reads_first | (live.at_end & ~touches);
    grew = live.at_start != before;
  }
  return live;
}

}  // namespace jarnevon::detail
