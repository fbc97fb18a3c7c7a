#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>

namespace jarnevon::detail::planning {

/// A block's schedule so far, built in order of starting time. Another stream learns that a step has finished only
/// through an event, so until then the step holds its results, its workspace and its share of the device.
class Timeline {
 public:
  explicit Timeline(BlockProblem const& problem) : problem_(&problem) {
    free_at_.fill(problem.limits.event_us);
    free_at_[0] = 0;
  }

  [[nodiscard]] JobSet const& done() const { return done_; }
  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] double length() const { return length_; }

  /// The steps that may still delay another.
  [[nodiscard]] std::vector<Slot> const& open() const { return open_; }

  [[nodiscard]] bool is_ready(int job) const { return !done_[job] && (problem_->jobs[job].after & ~done_).none(); }

  /// Unused streams are alike, so only the first of them is worth trying.
  [[nodiscard]] int streams_to_try() const { return std::min(streams_used_ + 1, problem_->limits.streams); }

  /// The earliest start that the stream and the job's dependences allow, whether or not the job is ready.
  [[nodiscard]] double ready_at(int job, int stream) const {
    double start = std::max(now_, free_at_[stream]);
    for (Slot const& slot : open_) {
      if (slot.stream != stream && problem_->jobs[job].after[slot.job]) start = std::max(start, released(slot));
    }
    return start;
  }

  /// The earliest slot for a ready job.
  [[nodiscard]] Slot earliest(int job, int mode, int stream) const {
    Mode const& own = problem_->jobs[job].modes[mode];
    for (double start = ready_at(job, stream);;) {
      std::array<double, max_graph_streams> shares{};
      std::array<std::size_t, max_graph_streams> footprints{};
      double share = own.share;
      std::size_t footprint = own.footprint;
      double next_release = never;
      for (Slot const& slot : open_) {
        if (slot.stream == stream || released(slot) <= start) continue;
        raise(shares[slot.stream], mode_of(slot).share, share);
        raise(footprints[slot.stream], mode_of(slot).footprint, footprint);
        next_release = std::min(next_release, released(slot));
      }
      if (fits(problem_->limits, share, footprint)) return {job, mode, stream, start, start + own.time};
      start = next_release;
    }
  }

  void place(Slot const& slot) {
    done_.set(slot.job);
    now_ = slot.start;
    free_at_[slot.stream] = slot.finish;
    streams_used_ = std::max(streams_used_, slot.stream + 1);
    length_ = std::max(length_, slot.stream == 0 ? slot.finish : released(slot));
    open_.push_back(slot);
    std::erase_if(open_, [&](Slot const& old) { return released(old) <= others_start(old.stream); });
  }

  /// When a stream can next start a step.
  [[nodiscard]] double free_at(int stream) const { return std::max(now_, free_at_[stream]); }

  /// Whether, with the same jobs done, every way to go on from `other` works here too and ends no later.
  [[nodiscard]] bool dominates(Timeline const& other) const {
    if (length_ > other.length_) return false;
    for (int stream = 0; stream < problem_->limits.streams; ++stream) {
      if (free_at(stream) > other.free_at(stream)) return false;
    }
    return std::all_of(open_.begin(), open_.end(), [&](Slot const& own) {
      auto const covers = [&](Slot const& theirs) {
        return theirs.job == own.job && theirs.stream == own.stream && theirs.finish >= own.finish &&
               mode_of(theirs).share >= mode_of(own).share && mode_of(theirs).footprint >= mode_of(own).footprint;
      };
      return released(own) <= other.others_start(own.stream) ||
             std::any_of(other.open_.begin(), other.open_.end(), covers);
    });
  }

 private:
  [[nodiscard]] Mode const& mode_of(Slot const& slot) const { return problem_->jobs[slot.job].modes[slot.mode]; }
  [[nodiscard]] double released(Slot const& slot) const { return slot.finish + problem_->limits.event_us; }

  [[nodiscard]] double others_start(int stream) const {
    double start = never;
    for (int other = 0; other < problem_->limits.streams; ++other) {
      if (other != stream) start = std::min(start, free_at(other));
    }
    return start;
  }

  /// Keeps `sum` the total of each stream's `peak`.
  template <class T>
  static void raise(T& peak, T value, T& sum) {
    if (value <= peak) return;
    sum += value - peak;
    peak = value;
  }

  BlockProblem const* problem_;
  JobSet done_;
  std::array<double, max_graph_streams> free_at_{};
  std::vector<Slot> open_;
  double now_ = 0;
  double length_ = 0;
  int streams_used_ = 1;
};

}  // namespace jarnevon::detail::planning
