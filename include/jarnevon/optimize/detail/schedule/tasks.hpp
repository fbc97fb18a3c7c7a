#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/graph.hpp>

namespace jarnevon::detail::planning {

/// An operation with a home: the block where it was written or, if it is invariant in a loop, the block before that
/// loop. A plan uses one task for each operation.
struct Task {
  OperationId operation{};
  BlockId home{};
  bool hoisted = false;
  /// A plan may do without it, because the operation has another task or is a set-up that nothing needs.
  bool optional = false;
  /// The blocks at whose start a result that was computed ahead may be thrown away.
  BlockSet discardable{};
  /// For a hoisted task, the loop that it left.
  BlockSet left{};
};

/// The dependences of a graph, and its tasks in program order.
class Tasks {
 public:
  Tasks(Graph const& graph, bool hoist) : graph_(&graph), loops_(find_loops(graph)), writers_(graph.buffers().size()) {
    for (std::size_t i = 0; i < graph.buffers().size(); ++i) live_.push_back(liveness(graph, static_cast<BufferId>(i)));
    for (BlockId const block : graph.block_order()) {
      for (OperationId const id : graph[block].operations) {
        for (BufferId const buffer : graph[id].writes) writers_[buffer].push_back(tasks_.size());
        tasks_.push_back({.operation = id, .home = block, .optional = graph.on_demand(id)});
      }
    }
    std::size_t const written = tasks_.size();
    for (std::size_t task = 0; task < written; ++task) {
      tasks_[task].discardable = discardable(task);
      std::size_t const most = tasks_.size() + (hoist ? most_hoists : 0);
      for (Loop const& loop : loops_) {
        if (tasks_.size() < most && loop.body[tasks_[task].home]) try_to_hoist(task, loop);
      }
    }
    std::vector<Task> ordered;
    for (BlockId const block : graph.block_order()) {
      std::copy_if(tasks_.begin(), tasks_.end(), std::back_inserter(ordered),
                   [&](Task const& t) { return t.home == block; });
    }
    tasks_ = std::move(ordered);
    for (GraphOperation const& a : graph.operations()) {
      for (GraphOperation const& b : graph.operations()) {
        feeds_.push_back(share(a.writes, b.reads));
        conflict_.push_back(feeds_.back() || share(a.reads, b.writes) || share(a.writes, b.writes));
      }
    }
    conflicting_.resize(tasks_.size());
    for (int a = 0; a < size(); ++a) {
      for (int b = 0; b < size(); ++b) {
        if (conflict(a, b)) conflicting_[a].push_back(b);
      }
    }
  }

  [[nodiscard]] Graph const& graph() const { return *graph_; }
  [[nodiscard]] std::vector<Loop> const& loops() const { return loops_; }
  [[nodiscard]] int size() const { return static_cast<int>(tasks_.size()); }
  [[nodiscard]] Task const& operator[](int task) const { return tasks_[task]; }

  /// Whether `a` writes what `b` reads.
  [[nodiscard]] bool feeds(int a, int b) const { return feeds_[pair(a, b)]; }

  /// Whether the tasks of two different operations must keep their order.
  [[nodiscard]] bool conflict(int a, int b) const {
    return tasks_[a].operation != tasks_[b].operation && conflict_[pair(a, b)];
  }

  [[nodiscard]] std::vector<int> const& conflicting(int task) const { return conflicting_[task]; }

  static bool share(std::vector<BufferId> const& a, std::vector<BufferId> const& b) {
    return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
  }

 private:
  /// Of the loops that an operation may leave, the outermost ones are offered.
  static constexpr std::size_t most_hoists = 2;

  [[nodiscard]] std::size_t pair(int a, int b) const {
    return (tasks_[a].operation * graph_->operations().size()) + tasks_[b].operation;
  }

  /// Only an operation that has its buffers to itself may run speculatively.
  [[nodiscard]] BlockSet discardable(std::size_t task) const {
    BlockSet dead = ~BlockSet{};
    for (BufferId const buffer : (*graph_)[tasks_[task].operation].writes) {
      dead &= writers_[buffer].size() == 1 ? ~live_[buffer].at_start : BlockSet{};
    }
    return dead;
  }

  [[nodiscard]] std::optional<BlockId> only_way_into(Loop const& loop) const {
    std::vector<BlockId> entries;
    for (BlockId const block : graph_->block_order()) {
      for (BlockId const to : (*graph_)[block].next) {
        if (!loop.body[block] && loop.body[to]) entries.push_back(block);
      }
    }
    return entries.size() == 1 && !loop.body[0] ? std::optional{entries[0]} : std::nullopt;
  }

  /// A task may leave a loop if whatever writes its inputs there may too, nothing else there writes its outputs, and
  /// their earlier contents are not wanted.
  void try_to_hoist(std::size_t task, Loop const& loop) {
    OperationId const id = tasks_[task].operation;
    std::optional<BlockId> const before = only_way_into(loop);
    if (!before || (*graph_)[id].side_effects) return;
    auto const inside = [&](std::size_t writer) { return loop.body[tasks_[writer].home]; };
    auto const stays = [&](std::size_t writer) {
      auto const leaves = [&](Task const& t) { return t.operation == tasks_[writer].operation && !loop.body[t.home]; };
      // A set-up need not leave: the plan may do without it.
      return !graph_->on_demand(tasks_[writer].operation) && std::none_of(tasks_.begin(), tasks_.end(), leaves);
    };
    for (BufferId const buffer : (*graph_)[id].reads) {
      if (std::any_of(writers_[buffer].begin(), writers_[buffer].end(), stays)) return;
    }
    bool const may_bypass = (*graph_)[*before].next.size() > 1;
    for (BufferId const buffer : (*graph_)[id].writes) {
      auto const& writers = writers_[buffer];
      auto const rivals = may_bypass ? std::ssize(writers) : std::count_if(writers.begin(), writers.end(), inside);
      if (rivals > 1 || live_[buffer].at_end[*before]) return;
    }
    tasks_[task].optional = true;
    tasks_.push_back({.operation = id, .home = *before, .hoisted = true, .optional = true, .left = loop.body});
  }

  Graph const* graph_;
  std::vector<Loop> loops_;
  std::vector<Liveness> live_;
  /// For each buffer, the tasks that write it, in the order of their first listing.
  std::vector<std::vector<std::size_t>> writers_;
  std::vector<Task> tasks_;
  std::vector<bool> feeds_;
  std::vector<bool> conflict_;
  std::vector<std::vector<int>> conflicting_;
};

}  // namespace jarnevon::detail::planning
