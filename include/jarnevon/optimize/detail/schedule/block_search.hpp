#pragma once

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>
#include <jarnevon/optimize/detail/schedule/list_schedule.hpp>
#include <jarnevon/optimize/detail/schedule/load_bound.hpp>
#include <jarnevon/optimize/detail/schedule/steps.hpp>
#include <jarnevon/optimize/detail/schedule/timeline.hpp>

namespace jarnevon::detail::planning {

/// No schedule that goes on from the timeline is shorter: each job is bounded by its earliest start and its tail, and
/// all of them together by their load.
inline double length_bound(BlockProblem const& problem, Weights const& weights, Timeline const& timeline) {
  double bound = timeline.length();
  double first_start = never;
  for (int job = 0; job < problem.size(); ++job) {
    if (!timeline.is_ready(job)) continue;
    double start = never;
    for (int stream = 0; stream < timeline.streams_to_try(); ++stream) {
      start = std::min(start, timeline.ready_at(job, stream));
    }
    bound = std::max(bound, start + problem.jobs[job].fastest() + problem.jobs[job].tail);
    first_start = std::min(first_start, start);
  }
  if (first_start == never) return bound;
  double load = first_start;
  for (int job = 0; job < problem.size(); ++job) {
    if (!timeline.done()[job]) load += problem.jobs[job].fastest() * weights[job].front();
  }
  for (Slot const& slot : timeline.open()) {
    load += weights[slot.job][slot.mode] * std::max(0.0, slot.finish - first_start);
  }
  return std::max(bound, load);
}

/// What is known of a block's shortest schedule.
struct BlockResult {
  BlockSchedule best{};
  double bound = 0;
  /// A wider search would find nothing more.
  bool settled = false;
};

/// Dynamic programming over the sets of jobs done. It drops the timelines that another dominates or that cannot beat
/// the best schedule. Of the rest it keeps the `width` most promising, and the bound accounts for any beyond that.
class BlockSearch {
 public:
  BlockSearch(BlockProblem const& problem, Weights const& weights, BlockResult& result)
      : problem_(&problem), weights_(&weights), result_(&result) {}

  void run(std::size_t width, Deadline const& deadline) {
    double const cutoff = result_->best.length * (1 - precision);
    double left_out = never;
    std::vector<Node> layer{{Timeline{*problem_}}};
    layer[0].bound = length_bound(*problem_, *weights_, layer[0].timeline);
    result_->bound = std::max(result_->bound, std::min(layer[0].bound, result_->best.length));
    for (int placed = 0; placed < problem_->size(); ++placed) {
      double layer_cutoff = cutoff;
      for (Node const& node : layer) {
        if (deadline.passed()) return;
        if (node.bound < layer_cutoff) expand(node, layer_cutoff);
        if (held_ > 4 * width) layer_cutoff = std::min(layer_cutoff, trim(width));
      }
      layer_cutoff = std::min(layer_cutoff, trim(width));
      if (layer_cutoff < cutoff) left_out = std::min(left_out, layer_cutoff);
      layer = take_layer();
    }
    bool const complete = left_out == never;
    for (Node const& node : layer) {
      left_out = std::min(left_out, node.bound);
      if (auto steps = to_steps(*problem_, slots_of(node))) {
        result_->best = {*std::move(steps), node.timeline.length()};
        break;
      }
    }
    result_->bound = std::max(result_->bound, std::min(left_out, result_->best.length));
    result_->settled = complete || result_->bound >= result_->best.length * (1 - precision);
  }

 private:
  struct Link {
    Slot slot{};
    /// A position in `trail_`.
    int previous = -1;
  };

  struct Node {
    Timeline timeline;
    double bound = 0;
    Link link{};
    int position = -1;
  };

  void expand(Node const& node, double cutoff) {
    Timeline next = node.timeline;
    for (int job = 0; job < problem_->size(); ++job) {
      if (!node.timeline.is_ready(job)) continue;
      for (int stream = 0; stream < node.timeline.streams_to_try(); ++stream) {
        for (int mode = 0; mode < std::ssize(problem_->jobs[job].modes); ++mode) {
          Slot const slot = node.timeline.earliest(job, mode, stream);
          if (slot.finish + problem_->jobs[job].tail >= cutoff) continue;
          next = node.timeline;
          next.place(slot);
          double const bound = std::max(node.bound, length_bound(*problem_, *weights_, next));
          if (bound < cutoff) keep(next, bound, {slot, node.position});
        }
      }
    }
  }

  void keep(Timeline const& timeline, double bound, Link const& link) {
    auto const [entry, added] = group_of_.try_emplace(timeline.done(), groups_.size());
    auto& group = added ? groups_.emplace_back() : groups_[entry->second];
    if (std::any_of(group.begin(), group.end(),
                    [&](Node const& other) { return other.timeline.dominates(timeline); })) {
      return;
    }
    held_ -= std::erase_if(group, [&](Node const& other) { return timeline.dominates(other.timeline); });
    group.push_back({timeline, bound, link});
    ++held_;
  }

  /// Returns the lowest bound that it dropped.
  double trim(std::size_t width) {
    if (held_ <= width) return never;
    std::vector<double> bounds;
    for (auto const& group : groups_) {
      for (Node const& node : group) bounds.push_back(node.bound);
    }
    auto const edge = bounds.begin() + static_cast<std::ptrdiff_t>(width);
    std::nth_element(bounds.begin(), edge, bounds.end());
    auto ties = std::count(bounds.begin(), edge, *edge);
    for (auto& group : groups_) {
      held_ -= std::erase_if(
          group, [&](Node const& node) { return node.bound > *edge || (node.bound == *edge && ties-- <= 0); });
    }
    return *edge;
  }

  /// Best first.
  std::vector<Node> take_layer() {
    std::vector<Node> layer;
    for (auto& group : std::exchange(groups_, {})) {
      for (Node& node : group) {
        node.position = static_cast<int>(trail_.size());
        trail_.push_back(node.link);
        layer.push_back(std::move(node));
      }
    }
    group_of_.clear();
    held_ = 0;
    sort_by_key(layer, [](Node const& node) { return node.bound; });
    return layer;
  }

  [[nodiscard]] std::vector<Slot> slots_of(Node const& node) const {
    std::vector<Slot> slots;
    for (int at = node.position; at >= 0; at = trail_[at].previous) slots.push_back(trail_[at].slot);
    std::reverse(slots.begin(), slots.end());
    return slots;
  }

  BlockProblem const* problem_;
  Weights const* weights_;
  BlockResult* result_;
  std::vector<Link> trail_;
  /// The layer being made, grouped by the jobs done.
  std::vector<std::vector<Node>> groups_;
  std::unordered_map<JobSet, std::size_t> group_of_;
  std::size_t held_ = 0;
};

}  // namespace jarnevon::detail::planning
