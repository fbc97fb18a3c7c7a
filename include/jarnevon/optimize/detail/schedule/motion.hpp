#pragma once

#include <algorithm>
#include <bitset>
#include <numeric>
#include <utility>
#include <vector>

#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/detail/schedule/tasks.hpp>

/// Where tasks may go. At each *point*, the start or the end of a block, a task is on time, has run early (it moved
/// up), or is still to run (it moved down). Nothing runs on an edge, so both its ends agree, unless it discards a
/// speculative result. Compensation copies, and copies along back edges, follow from that agreement.
namespace jarnevon::detail::planning {

inline int start_of(BlockId block) { return 2 * block; }
inline int end_of(BlockId block) { return (2 * block) + 1; }
inline int point_count(Graph const& graph) { return 2 * static_cast<int>(graph.blocks().size()); }

enum class Direction { up, down };

/// How far each task may move in one direction. Moving down mirrors moving up, but is never speculative.
class Motion {
 public:
  Motion(Tasks const& tasks, Direction direction, bool allowed) : tasks_(&tasks), up_(direction == Direction::up) {
    for (int task = 0; task < tasks.size(); ++task) {
      Range& range = ranges_.emplace_back(Range{.crossable = crossable(task)});
      trace(tasks[task], range);
      bool const pinned = graph()[tasks[task].operation].side_effects || (tasks[task].hoisted && !up_);
      if (allowed && !pinned) range.reaches = open_points(tasks[task], range);
    }
    for (bool narrowed = true; narrowed;) {
      narrowed = false;
      for (int task = 0; task < tasks.size(); ++task) narrowed = narrow(task) || narrowed;
    }
  }

  /// The points by which a moving task enters and leaves a block. It leaves its home by the far one.
  [[nodiscard]] int near(BlockId block) const { return up_ ? end_of(block) : start_of(block); }
  [[nodiscard]] int far(BlockId block) const { return up_ ? start_of(block) : end_of(block); }

  /// One number for all the points that must agree about the task.
  [[nodiscard]] int junction(int task, int point) const { return ranges_[task].junction[point]; }

  [[nodiscard]] bool reaches(int task, int point) const { return ranges_[task].reaches[junction(task, point)]; }
  [[nodiscard]] bool crosses(int task, BlockId block) const {
    return ranges_[task].crossable[block] && reaches(task, far(block));
  }

  /// Whether, to get from its home to the point, `task` passes `other`, which must then move there too.
  [[nodiscard]] bool pushes(int task, int other, int point) const {
    BlockId const home = (*tasks_)[other].home;
    return tasks_->conflict(task, other) && ranges_[task].way_home[point][home] &&
           (home != (*tasks_)[task].home || leads(other, task));
  }

  /// Whether no plan that uses `other` can have `task` at the point: they come in either order, or `other` cannot get
  /// there, or `task` would pass it more than once.
  [[nodiscard]] bool blocked_by(int task, int other, int point) const {
    if (!pushes(task, other, point)) return false;
    BlockId const block{point / 2};
    return !leads(other, task) || !reaches(other, point) ||
           (point == far(block) && ranges_[task].crossable[block] && !ranges_[other].crossable[block] &&
            pushes(task, other, near(block)));
  }

 private:
  using JunctionSet = std::bitset<2 * max_graph_blocks>;

  struct Range {
    BlockSet crossable{};
    std::vector<int> junction{};
    /// For each point, the blocks between it and the task's home, that included.
    std::vector<BlockSet> way_home{};
    JunctionSet reaches{};
  };

  [[nodiscard]] Graph const& graph() const { return tasks_->graph(); }
  [[nodiscard]] bool leads(int a, int b) const { return up_ ? a < b : a > b; }

  /// The blocks before or after the task's home, in the same iteration of every loop around it.
  [[nodiscard]] BlockSet crossable(int task) const {
    BlockId const home = (*tasks_)[task].home;
    auto const same_iteration = [&](BlockId from, BlockId to) {
      auto const repeats = [&](Loop const& loop) { return loop.head == to && loop.body[from] && loop.body[home]; };
      return std::none_of(tasks_->loops().begin(), tasks_->loops().end(), repeats);
    };
    if (!up_) return reach(graph().blocks(), home, same_iteration).reset(home);
    BlockSet found;
    for (BlockId const block : graph().block_order()) {
      found[block] = reach(graph().blocks(), block, same_iteration)[home];
    }
    return found.reset(home);
  }

  void trace(Task const& task, Range& range) const {
    range.junction.resize(point_count(graph()));
    std::iota(range.junction.begin(), range.junction.end(), 0);
    std::vector<std::pair<BlockId, BlockId>> edges;  // The end nearer to home, then the other.
    for (BlockId const from : graph().block_order()) {
      for (BlockId const to : graph()[from].next) {
        if (up_ && task.discardable[to] && to != task.home && !range.crossable[to]) continue;
        edges.emplace_back(up_ ? to : from, up_ ? from : to);
        int const merged = range.junction[start_of(to)];
        int const kept = range.junction[end_of(from)];
        std::replace(range.junction.begin(), range.junction.end(), merged, kept);
      }
    }
    auto& way = range.way_home;
    way.resize(range.junction.size());
    way[far(task.home)].set(task.home);
    for (std::vector<BlockSet> before; before != way;) {
      before = way;
      for (auto const& [nearer, block] : edges) {
        way[near(block)] |= way[far(nearer)];
        if (range.crossable[block] && way[near(block)].any()) (way[far(block)] |= way[near(block)]).set(block);
      }
    }
  }

  /// Nothing is early or late where the graph starts or ends, nor where the host reads its result to take a branch.
  [[nodiscard]] JunctionSet open_points(Task const& task, Range const& range) const {
    JunctionSet open = ~JunctionSet{};
    open.reset(range.junction[start_of(BlockId{0})]);
    for (BlockId const block : graph().block_order()) {
      bool const decides = Tasks::share(graph()[task.operation].writes, graph()[block].condition);
      if (graph()[block].next.empty() || decides) open.reset(range.junction[end_of(block)]);
    }
    for (int point = 0; point < point_count(graph()); ++point) {
      if (range.way_home[point].none()) open.reset(range.junction[point]);
    }
    return open;
  }

  /// Closes the points that the task cannot get to. Returns whether there were any.
  bool narrow(int task) {
    Range& range = ranges_[task];
    JunctionSet const before = range.reaches;
    for (BlockId const block : graph().block_order()) {
      if (range.crossable[block] && !reaches(task, near(block))) range.reaches.reset(junction(task, far(block)));
    }
    for (int point = 0; point < point_count(graph()); ++point) {
      if (!reaches(task, point)) continue;
      for (int const other : tasks_->conflicting(task)) {
        if (!(*tasks_)[other].optional && blocked_by(task, other, point)) range.reaches.reset(junction(task, point));
      }
    }
    return range.reaches != before;
  }

  Tasks const* tasks_;
  bool up_;
  std::vector<Range> ranges_;
};

}  // namespace jarnevon::detail::planning
