#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <jarnevon/profile/profile.hpp>

#include "tools/shapes/profiles.hpp"
#include "tools/shapes/ranges.hpp"
#include "tools/shapes/shape_picker.hpp"
#include "tools/tune/tune.hpp"

namespace jarnevon::tools {

/// One shape to tune.
struct TuneJob {
  std::string name;
  std::string given;
  Profile::Usage usage;
  Tunable const* tunable;
  Result<Problem> problem;
};

inline std::vector<TuneJob> hot_jobs(Context const& context, TuneRequest const& request, Profile const& profile) {
  std::vector<TuneJob> jobs;
  for (auto const& [shape, usage] : profile.hot(request.hot)) {
    if (!request.operation.empty() && shape.operation != request.operation) continue;
    auto const known = recognise(context, shape);
    jobs.push_back({concat(shape.operation, " ", shape.workload), shape.workload, usage,
                    known ? known->tunable : nullptr,
                    known ? Result<Problem>{Problem{known->words}} : Error{known.error()}});
  }
  return jobs;
}

/// For the fields of a command line.
inline std::vector<TuneJob> given_jobs(Tunable const& tunable, TuneRequest const& request) {
  auto const& operation = *tunable.operation;
  std::string given;
  for (auto const& field : request.fields) given += field + ";";
  std::vector<TuneJob> jobs;
  auto const add = [&](Problem const& problem) {
    jobs.push_back({concat(operation.name, " ", format_workload(operation.fields, problem.words)),
                    given,
                    {1, 1},
                    &tunable,
                    problem});
  };
  if (!has_ranges(request.fields)) {
    add(parse_problem(tunable, request.fields, request.matrix));
  } else if (!request.matrix.empty()) {
    throw UsageError{"--matrix gives one workload, so it takes no range and no list"};
  } else {
    for (auto const& words : shapes_in_ranges(operation, request.fields)) add({words});
  }
  return jobs;
}

/// Hands out jobs, heaviest first. A `ShapePicker` orders those of one operation and weight.
class JobQueue {
 public:
  explicit JobQueue(std::span<TuneJob const> jobs) : rest_(jobs) {}

  /// Null after the last.
  TuneJob const* next() {
    if (auto const place = picker_ ? picker_->next() : std::nullopt) return &equals_[*place];
    if (rest_.empty()) return nullptr;
    std::vector<std::vector<Word>> shapes;
    for (auto const& job : rest_) {
      if (!job.problem || job.tunable != rest_.front().tunable || job.usage.weight != rest_.front().usage.weight) break;
      shapes.push_back(job.problem->words);
    }
    equals_ = rest_.first(std::max<std::size_t>(shapes.size(), 1));
    rest_ = rest_.subspan(equals_.size());
    picker_.reset();
    if (shapes.size() < 2) return equals_.data();
    picker_.emplace(equals_.front().tunable->operation->fields, shapes);
    return next();
  }

  void note_winner(int candidate) {
    if (picker_) picker_->note_winner(candidate);
  }

 private:
  std::span<TuneJob const> rest_;
  std::span<TuneJob const> equals_;
  std::optional<ShapePicker> picker_;
};

/// Every shard puts the jobs in one order, which depends on no measurement, and takes its turns. Where not all jobs may
/// be reached, that is the picker's order, so that the shards do not all begin with neighbouring shapes.
inline std::vector<TuneJob> share_of(std::span<TuneJob const> jobs, ProcessPlace const& shard, bool may_end_early) {
  std::vector<TuneJob> share;
  JobQueue queue{jobs};
  for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
    auto const& job = may_end_early ? *queue.next() : jobs[turn];
    if (static_cast<int>(turn) % shard.count == shard.index) share.push_back(job);
  }
  return share;
}

}  // namespace jarnevon::tools
