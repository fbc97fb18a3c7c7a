#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/graph/detail/check_graph.hpp>
#include <jarnevon/graph/detail/control_flow.hpp>
#include <jarnevon/graph/detail/profiled_frequency.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/io/error.hpp>

namespace jarnevon {

/// Describes a graph in program order. It touches no device. Every fault is an `InputError` that names it.
class GraphBuilder {
 public:
  explicit GraphBuilder(GraphLimits const& limits = {}) : parts_{.limits = limits} {}

  /// A buffer whose contents the caller provides, or wants afterwards.
  BufferId buffer(std::string name) { return add_buffer({std::move(name), false}); }

  /// A buffer whose contents matter only while the graph runs.
  BufferId temporary(std::string name) { return add_buffer({std::move(name), true}); }

  /// The graph starts at the first block, and ends after any block that goes nowhere.
  BlockId block(std::string name, double frequency = 1) {
    check_room(parts_.blocks.size(), detail::max_graph_blocks, "blocks");
    return append<BlockId>(parts_.blocks, {std::move(name), frequency});
  }

  /// Appends an operation to a block.
  OperationId add(BlockId block, GraphOperation operation) {
    check_room(parts_.operations.size(), detail::max_graph_operations, "operations");
    auto& operations = at(parts_.blocks, block, "block").operations;
    operations.push_back(append<OperationId>(parts_.operations, std::move(operation)));
    return operations.back();
  }

  void jump(BlockId from, BlockId to) { branch(from, {}, {to}); }

  /// After `from`, the host reads the buffers of `condition` and picks one of `next`.
  void branch(BlockId from, std::vector<BufferId> condition, std::vector<BlockId> next) {
    GraphBlock& block = at(parts_.blocks, from, "block");
    block.condition = std::move(condition);
    block.next = std::move(next);
  }

  /// A dependence that no buffer shows.
  void order(OperationId first, OperationId second) { orderings_.emplace(first, second); }

  void set_frequency(BlockId block, double frequency) { at(parts_.blocks, block, "block").frequency = frequency; }

  /// Sets the frequencies of `blocks`, once their operations are added, to the most that the profile's calls allow.
  void take_frequencies(Profile const& profile, std::vector<BlockId> const& blocks) {
    for (BlockId const block : blocks) set_frequency(block, 0);
    auto const given = parts_.blocks;
    auto const calls = detail::calls_by_shape(profile, parts_.operations);
    for (BlockId const block : blocks) {
      set_frequency(block, detail::profiled_frequency(calls, parts_.operations, given, given[block]));
    }
  }

  [[nodiscard]] Graph build() const {
    detail::GraphParts parts = parts_;
    check_parts(parts);
    parts.block_order = detail::reverse_post_order(parts.blocks);
    add_side_effects(parts);
    std::size_t const first_ordering = parts.buffers.size();
    add_orderings(parts);
    add_setups(parts);
    Graph graph{std::move(parts)};
    for (std::size_t i = 0; i < graph.buffers().size(); ++i) {
      detail::check_written_before_read(graph, static_cast<BufferId>(i), first_ordering);
    }
    return graph;
  }

 private:
  template <class Id, class T>
  static Id append(std::vector<T>& items, T item) {
    items.push_back(std::move(item));
    return static_cast<Id>(items.size() - 1);
  }

  template <class T>
  static T& at(std::vector<T>& items, int id, std::string const& what) {
    if (id < 0 || id >= std::ssize(items)) throw InputError("unknown " + what + ", number " + std::to_string(id));
    return items[id];
  }

  template <class Id>
  static void remove_repeats(std::vector<Id>& ids) {
    std::set<Id> seen;
    std::erase_if(ids, [&](Id id) { return !seen.insert(id).second; });
  }

  static void check_room(std::size_t count, std::size_t limit, std::string const& kind) {
    if (count == limit) throw InputError("a graph has at most " + std::to_string(limit) + ' ' + kind);
  }

  BufferId add_buffer(GraphBuffer buffer) {
    check_room(parts_.buffers.size(), detail::max_graph_buffers, "buffers");
    return append<BufferId>(parts_.buffers, std::move(buffer));
  }

  static void check_parts(detail::GraphParts& parts) {
    if (parts.blocks.empty()) throw InputError("a graph needs at least one block");
    detail::check_limits(parts.limits);
    detail::check_names(parts.buffers, &GraphBuffer::name, "buffers");
    detail::check_names(parts.blocks, &GraphBlock::name, "blocks");
    detail::check_names(parts.operations, &GraphOperation::name, "operations");
    for (GraphOperation& operation : parts.operations) {
      remove_repeats(operation.reads);
      remove_repeats(operation.writes);
      std::string const where = " in operation " + detail::in_quotes(operation.name);
      for (BufferId const id : operation.reads) at(parts.buffers, id, "buffer" + where);
      for (BufferId const id : operation.writes) at(parts.buffers, id, "buffer" + where);
      for (GraphCandidate const& candidate : operation.candidates) {
        if (candidate.setup) at(parts.operations, *candidate.setup, "set-up" + where);
      }
      detail::check_candidates(parts, operation);
    }
    for (GraphBlock& block : parts.blocks) {
      remove_repeats(block.condition);
      remove_repeats(block.next);
      std::string const where = " after block " + detail::in_quotes(block.name);
      for (BufferId const id : block.condition) at(parts.buffers, id, "buffer" + where);
      for (BlockId const id : block.next) at(parts.blocks, id, "block" + where);
    }
    detail::check_control_flow(parts.blocks);
  }

  static void add_side_effects(detail::GraphParts& parts) {
    auto const world = append<BufferId>(parts.buffers, {"(side effects)", false});
    for (GraphOperation& operation : parts.operations) {
      if (!operation.side_effects) continue;
      operation.reads.push_back(world);
      operation.writes.push_back(world);
    }
  }

  void add_orderings(detail::GraphParts& parts) const {
    std::optional<OperationId> previous;
    for (auto const& [first, second] : orderings_) {
      GraphOperation& earlier = at(parts.operations, first, "operation");
      if (std::exchange(previous, first) != first) {
        earlier.writes.push_back(append<BufferId>(parts.buffers, {earlier.name, true}));
      }
      at(parts.operations, second, "operation").reads.push_back(earlier.writes.back());
    }
  }

  /// An operation reads what any of its candidates' set-ups write.
  static void add_setups(detail::GraphParts& parts) {
    std::vector<int> uses(parts.buffers.size());
    for (GraphOperation const& operation : parts.operations) {
      for (BufferId const id : operation.reads) ++uses[id];
      for (BufferId const id : operation.writes) ++uses[id];
    }
    for (GraphBlock const& block : parts.blocks) {
      for (BufferId const id : block.condition) ++uses[id];
    }
    auto const is_private = [&](BufferId id) { return parts.buffers[id].temporary && uses[id] == 1; };
    parts.on_demand.resize(parts.operations.size());
    for (GraphOperation& operation : parts.operations) {
      for (GraphCandidate const& candidate : operation.candidates) {
        if (!candidate.setup) continue;
        GraphOperation const& setup = parts.operations[*candidate.setup];
        if (setup.writes.empty()) throw InputError("the set-up " + detail::in_quotes(setup.name) + " writes no buffer");
        parts.on_demand[*candidate.setup] = std::all_of(setup.writes.begin(), setup.writes.end(), is_private);
        for (BufferId const id : setup.writes) {
          if (!detail::has(operation.reads, id)) operation.reads.push_back(id);
        }
      }
    }
  }

  detail::GraphParts parts_;
  std::set<std::pair<OperationId, OperationId>> orderings_;
};

}  // namespace jarnevon
