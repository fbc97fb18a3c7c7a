#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/core/result.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/core/status.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/graph/plan.hpp>
#include <jarnevon/ops/workspace.hpp>

namespace jarnevon::JARNEVON_BACKEND {

/// Runs a plan on streams and events, any number of times. It needs no solver, and selects nothing while it runs.
/// The graph must outlive it, and the plan must be right for the graph, as those of `schedule` and `load_plan` are.
class PlanRunner {
 public:
  /// Submits one operation to the stream, with the candidate that the plan chose.
  using Launch = std::function<Status(std::string_view candidate, Workspace, Stream)>;
  /// Called when a block's work has finished. Sets `next` to one of the block's successors.
  using Branch = std::function<Status(BlockId& next)>;

  /// Creates the streams and events.
  static Result<PlanRunner> create(Graph const& graph, Plan plan) {
    PlanRunner runner{graph, std::move(plan)};
    if (Status const status = runner.create_handles(); !status) return Error{status.message};
    return Result<PlanRunner>{std::move(runner)};
  }

  void bind(OperationId id, Launch const& launch) {
    for (Step* const step : steps_of(id)) {
      step->launch = [launch, candidate = step->candidate](Workspace workspace, Stream stream) {
        return launch(candidate->id, workspace, stream);
      };
    }
  }

  /// For an operation from `GraphCosts::of<Op>`. `launch` takes `(decision, workspace, stream)`.
  template <class Op, class Launcher>
  void bind(OperationId id, detail::WorkloadOf<Op> const& workload, Device const& device, Launcher const& launch) {
    for (Step* const step : steps_of(id)) {
      step->launch = [launch, decision = select<Op>(workload, device, {.candidate = step->candidate->id})](
                         Workspace workspace, Stream stream) { return launch(decision, workspace, stream); };
    }
  }

  void bind_branch(BlockId id, Branch branch) { blocks_[id].branch = std::move(branch); }

  [[nodiscard]] std::size_t workspace_bytes() const { return workspace_bytes_; }

  /// Submits the graph from its first block to an end. It waits only at branches; afterwards, work on `stream` comes
  /// after all of the graph's.
  Status run(Workspace workspace, Stream stream = {}) {
    JARNEVON_TRY(check(workspace));
    for (BlockId id{};;) {
      JARNEVON_TRY(submit(blocks_[id], workspace, stream));
      ++executions_[id];
      auto const& successors = (*graph_)[id].next;
      if (successors.empty()) return {};
      BlockId next = successors.front();
      if (successors.size() > 1) {
        JARNEVON_TRY(synchronize(stream));
        JARNEVON_TRY(blocks_[id].branch(next));
      }
      if (std::find(successors.begin(), successors.end(), next) == successors.end()) {
        return {StatusCode::invalid_argument, "a branch chose a block that is not one of its successors"};
      }
      id = next;
    }
  }

  /// How often each block has run: frequencies for the next plan.
  [[nodiscard]] std::vector<std::uint64_t> const& executions() const { return executions_; }

 private:
  struct Step {
    PlanStep planned{};
    GraphCandidate const* candidate = nullptr;
    std::function<Status(Workspace, Stream)> launch{};
    bool awaited = false;
  };

  struct Block {
    std::vector<Step> steps{};
    /// The streams that it uses beside the caller's.
    std::vector<int> side_streams{};
    Branch branch{};
  };

  PlanRunner(Graph const& graph, Plan plan)
      : graph_(&graph), workspace_bytes_(jarnevon::workspace_bytes(graph, plan)), executions_(graph.blocks().size()) {
    for (auto& steps : plan.blocks) {
      Block& block = blocks_.emplace_back();
      for (PlanStep& step : steps) {
        for (int const other : step.waits) block.steps[other].awaited = true;
        auto& side = block.side_streams;
        if (step.stream != 0 && std::find(side.begin(), side.end(), step.stream) == side.end()) {
          side.push_back(step.stream);
        }
        GraphCandidate const& candidate = detail::candidate_of(graph, step);
        block.steps.push_back({std::move(step), &candidate});
      }
    }
  }

  Status create_handles() {
    constexpr auto ordering = detail::EventKind::ordering;
    for (Block const& block : blocks_) {
      for (int const stream : block.side_streams) {
        while (std::ssize(streams_) < stream) {
          JARNEVON_TRY(streams_.emplace_back().create(detail::StreamKind::independent));
        }
      }
      while (step_done_.size() < block.steps.size()) JARNEVON_TRY(step_done_.emplace_back().create(ordering));
    }
    return boundary_.create(ordering);
  }

  std::vector<Step*> steps_of(OperationId id) {
    std::vector<Step*> found;
    for (Block& block : blocks_) {
      for (Step& step : block.steps) {
        if (step.planned.operation == id) found.push_back(&step);
      }
    }
    return found;
  }

  Status check(Workspace workspace) const {
    if (workspace.size() < workspace_bytes_) {
      return {StatusCode::workspace_too_small, "the workspace is smaller than the plan needs"};
    }
    for (BlockId const id : graph_->block_order()) {
      auto const& steps = blocks_[id].steps;
      if (!std::all_of(steps.begin(), steps.end(), [](Step const& step) { return bool{step.launch}; })) {
        return {StatusCode::invalid_argument, "an operation of the plan is not bound"};
      }
      if ((*graph_)[id].next.size() > 1 && !blocks_[id].branch) {
        return {StatusCode::invalid_argument, "a branch of the graph is not bound"};
      }
    }
    return {};
  }

  Status submit(Block const& block, Workspace workspace, Stream main) {
    auto const stream_of = [&](int index) { return index == 0 ? main : streams_[index - 1].get(); };
    if (!block.side_streams.empty()) JARNEVON_TRY(boundary_.record(main));
    for (int const side : block.side_streams) JARNEVON_TRY(boundary_.hold_back(stream_of(side)));
    for (std::size_t i = 0; i < block.steps.size(); ++i) {
      Step const& step = block.steps[i];
      Stream const stream = stream_of(step.planned.stream);
      for (int const other : step.planned.waits) JARNEVON_TRY(step_done_[other].hold_back(stream));
      JARNEVON_TRY(
          step.launch(workspace.subspan(step.planned.workspace_offset, step.candidate->workspace_bytes), stream));
      if (step.awaited) JARNEVON_TRY(step_done_[i].record(stream));
    }
    for (int const side : block.side_streams) {
      JARNEVON_TRY(boundary_.record(stream_of(side)));
      JARNEVON_TRY(boundary_.hold_back(main));
    }
    return {};
  }

  Graph const* graph_;
  std::size_t workspace_bytes_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> executions_;
  std::vector<detail::driver::OwnedStream> streams_;
  std::vector<detail::driver::Event> step_done_;
  detail::driver::Event boundary_;
};

}  // namespace jarnevon::JARNEVON_BACKEND
