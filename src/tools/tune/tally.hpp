#pragma once

#include <algorithm>
#include <string>

#include "tools/tune/campaign.hpp"
#include "tools/tune/jobs.hpp"

namespace jarnevon::tools {

/// Adds up what became of each shape, and tells the listeners.
class TuneTally {
 public:
  TuneTally(Context const& context, Clock clock, ShapeListener const& listener)
      : context_(context), clock_(clock), listener_(listener) {}

  void add(TuneJob const& job, TunedProblem const& problem) {
    auto const& operation = *job.tunable->operation;
    auto const& [timed, failed, excused, finished] = problem.race;
    for (auto const& one : failed) {
      // A search expects many configurations to fail, and its table lists them.
      if (problem.evaluated > 0 && one.status != RowStatus::wrong) continue;
      context_.notice(concat(operation[one.candidate].id, ": ", spelled(one.status), ": ", one.note));
    }
    if (problem.earlier_wrong > 0) context_.notice(concat("the table has wrong candidates for ", job.name));
    auto const is_wrong = [](Measurement const& one) { return one.status == RowStatus::wrong; };
    result.with_wrong += problem.earlier_wrong > 0 || std::any_of(failed.begin(), failed.end(), is_wrong) ? 1 : 0;
    if (problem.skipped || !finished) {
      ++(problem.skipped ? result.skipped : result.left);
    } else if (timed.empty()) {
      add_failure(job, excused.empty()
                           ? "every candidate failed"
                           : concat(excused.front().note,
                                    "; no candidate succeeded, so none is blamed, and the next run tries again"));
    } else {
      for (auto const& one : excused) {
        context_.notice(
            concat(operation[one.candidate].id, " was not measured, and the next run tries again: ", one.note));
      }
      ++(excused.empty() ? result.tuned : result.incomplete);
      add_winner(job, problem);
    }
  }

  void add_failure(TuneJob const& job, std::string const& cause) {
    ++result.failed;
    context_.notice(concat("cannot tune ", job.name, ": ", cause));
  }

  TuneResult result;

 private:
  void add_winner(TuneJob const& job, TunedProblem const& problem) {
    auto const& [timed, failed, excused, finished] = problem.race;
    auto const is_heuristic = [&](Measurement const& one) { return one.candidate == problem.heuristic; };
    TunedShape shape{
        job.name,     (*job.tunable->operation)[timed.front().candidate].id,   timed.front().time_us, problem.work,
        std::nullopt, std::any_of(failed.begin(), failed.end(), is_heuristic), problem.evaluated};
    if (auto const found = std::find_if(timed.begin(), timed.end(), is_heuristic);
        found != timed.end() && clock_ == Clock::gpu) {
      shape.heuristic_us = found->time_us;
      heuristic_us_ += static_cast<double>(job.usage.calls) * found->time_us;
      tuned_us_ += static_cast<double>(job.usage.calls) * shape.time_us;
      if (tuned_us_ > 0) result.gain = heuristic_us_ / tuned_us_;
    }
    if (listener_) listener_(shape);
  }

  Context const& context_;
  Clock clock_;
  ShapeListener const& listener_;
  double heuristic_us_ = 0;
  double tuned_us_ = 0;
};

}  // namespace jarnevon::tools
