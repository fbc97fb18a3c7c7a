#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <jarnevon/graph/plan.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>

/// From slots, which have times, to steps, which have only the waits that they need and a place in the workspace.
namespace jarnevon::detail::planning {

class StepMaker {
 public:
  /// `slots` are in order of starting time.
  StepMaker(BlockProblem const& problem, std::vector<Slot> const& slots) : problem_(&problem), slots_(&slots) {}

  /// Nothing if the workspace is too fragmented, which takes three streams.
  [[nodiscard]] std::optional<std::vector<PlanStep>> make() {
    for (int i = 0; i < std::ssize(*slots_); ++i) add_step(i);
    for (int stream = 0; stream < problem_->limits.streams; ++stream) {
      for (int i = 0; i < std::ssize(steps_); ++i) {
        if (slot(i).stream == stream && !allocate(i)) return std::nullopt;
      }
    }
    return steps_;
  }

 private:
  [[nodiscard]] Slot const& slot(int i) const { return (*slots_)[i]; }
  [[nodiscard]] Mode const& mode(int i) const { return problem_->jobs[slot(i).job].modes[slot(i).mode]; }

  void add_step(int i) {
    Job const& job = problem_->jobs[slot(i).job];
    steps_.push_back({.operation = job.operation, .candidate = mode(i).candidate, .stream = slot(i).stream});
    finished_.emplace_back();
    for (int j = 0; j < i; ++j) {
      if (slot(j).stream == slot(i).stream) (finished_[i] |= finished_[j]).set(j);
    }
    for (int j = i - 1; j >= 0; --j) {
      if (job.after[slot(j).job] && !finished_[i][j]) wait(i, j);
    }
    while (!fits_beside_unfinished(i)) {
      int first = -1;
      for (int j = 0; j < i; ++j) {
        if (!finished_[i][j] && (first < 0 || slot(j).finish < slot(first).finish)) first = j;
      }
      wait(i, first);
    }
  }

  void wait(int i, int j) {
    std::erase_if(steps_[i].waits, [&](int implied) { return finished_[j][implied]; });
    steps_[i].waits.push_back(j);
    (finished_[i] |= finished_[j]).set(j);
  }

  [[nodiscard]] bool fits_beside_unfinished(int i) const {
    double share = mode(i).share;
    std::size_t footprint = mode(i).footprint;
    for (int stream = 0; stream < problem_->limits.streams; ++stream) {
      Mode peak{.share = 0};
      for (int j = 0; j < i; ++j) {
        if (slot(j).stream != stream || finished_[i][j]) continue;
        peak.share = std::max(peak.share, mode(j).share);
        peak.footprint = std::max(peak.footprint, mode(j).footprint);
      }
      share += peak.share;
      footprint += peak.footprint;
    }
    return fits(problem_->limits, share, footprint);
  }

  /// The lowest offset clear of the steps on lower streams that may run at the same time.
  bool allocate(int i) {
    if (mode(i).footprint == 0) return true;
    std::size_t& offset = steps_[i].workspace_offset;
    for (bool moved = true; moved;) {
      moved = false;
      for (int j = 0; j < std::ssize(steps_); ++j) {
        if (slot(j).stream >= slot(i).stream || finished_[std::max(i, j)][std::min(i, j)]) continue;
        std::size_t const end = steps_[j].workspace_offset + mode(j).footprint;
        if (offset >= end || offset + mode(i).footprint <= steps_[j].workspace_offset) continue;
        offset = end;
        moved = true;
      }
    }
    return offset + mode(i).footprint <= problem_->limits.workspace_bytes;
  }

  BlockProblem const* problem_;
  std::vector<Slot> const* slots_;
  std::vector<PlanStep> steps_;
  /// For each step, those known to have finished when it starts.
  std::vector<JobSet> finished_;
};

inline std::optional<std::vector<PlanStep>> to_steps(BlockProblem const& problem, std::vector<Slot> const& slots) {
  return StepMaker{problem, slots}.make();
}

}  // namespace jarnevon::detail::planning
