#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <jarnevon/graph/plan.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>
#include <jarnevon/optimize/detail/schedule/block_search.hpp>
#include <jarnevon/optimize/detail/schedule/steps.hpp>
#include <jarnevon/optimize/detail/schedule/tasks.hpp>
#include <jarnevon/optimize/detail/schedule/timeline.hpp>

/// The second pass. A consumer that starts long after its producer ends is not delayed when the producer is slow.
namespace jarnevon::detail::planning {

/// The sum, over each step and each earlier step whose result it reads, of the time between them.
inline double producer_distance(Graph const& graph, std::vector<PlanStep> const& steps) {
  BlockTimes const times = predict_times(graph, steps);
  double sum = 0;
  for (std::size_t consumer = 0; consumer < steps.size(); ++consumer) {
    for (std::size_t producer = 0; producer < consumer; ++producer) {
      if (!Tasks::share(graph[steps[producer].operation].writes, graph[steps[consumer].operation].reads)) continue;
      sum += times.start_us[consumer] - times.start_us[producer] - candidate_of(graph, steps[producer]).time_us;
    }
  }
  return sum;
}

/// Among the streams and orders that keep a block's candidates and its length, finds the greatest producer distance.
/// It tries them all or, in a large block, as many as its budget allows, starting near the given schedule.
class Spreader {
 public:
  Spreader(Graph const& graph, BlockProblem const& problem, std::vector<PlanStep> steps)
      : graph_(&graph),
        problem_(with_candidates(graph, problem, steps)),
        limit_(predict_times(graph, steps).length_us * (1 + precision)),
        distance_(producer_distance(graph, steps)),
        best_(std::move(steps)) {
    for (PlanStep const& step : best_) {
      auto const runs_it = [&](Job const& job) { return job.operation == step.operation; };
      auto const job = std::find_if(problem_.jobs.begin(), problem_.jobs.end(), runs_it) - problem_.jobs.begin();
      given_.push_back({.job = static_cast<int>(job), .stream = step.stream});
    }
  }

  std::vector<PlanStep> run(Deadline const& deadline) {
    weights_ = find_weights(problem_, deadline);
    extend(Timeline{problem_});
    return best_;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): one level for each step.
  void extend(Timeline const& timeline) {
    budget_ -= problem_.size();
    if (length_bound(problem_, weights_, timeline) > limit_) return;
    if (slots_.size() == given_.size()) consider();
    for (Slot const& given : given_) {
      for (int i = 0; i < problem_.limits.streams && budget_ > 0 && timeline.is_ready(given.job); ++i) {
        int const stream = (given.stream + i) % problem_.limits.streams;
        if (stream >= timeline.streams_to_try()) continue;
        Slot const slot = timeline.earliest(given.job, 0, stream);
        if (!has_cause(slot)) continue;
        Timeline next = timeline;
        next.place(slot);
        slots_.push_back(slot);
        extend(next);
        slots_.pop_back();
      }
    }
  }

  /// A step that could start sooner turns up again, at that time, in another order of the same steps.
  [[nodiscard]] bool has_cause(Slot const& slot) const {
    double const event = problem_.limits.event_us;
    return slot.start == (slot.stream == 0 ? 0 : event) ||
           std::any_of(slots_.begin(), slots_.end(), [&](Slot const& other) {
             return slot.start == (other.stream == slot.stream ? other.finish : other.finish + event);
           });
  }

  void consider() {
    budget_ -= problem_.size() * problem_.size();
    auto steps = to_steps(problem_, slots_);
    if (!steps || predict_times(*graph_, *steps).length_us > limit_) return;
    if (double const distance = producer_distance(*graph_, *steps); distance > distance_ + (precision * limit_)) {
      distance_ = distance;
      best_ = *std::move(steps);
    }
  }

  Graph const* graph_;
  BlockProblem problem_;
  double limit_;
  double distance_;
  std::vector<PlanStep> best_;
  std::vector<Slot> given_;
  std::vector<Slot> slots_;
  Weights weights_;
  /// In jobs looked at: some tens of milliseconds.
  int budget_ = 1'000'000;
};

}  // namespace jarnevon::detail::planning
