#pragma once

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon::detail::host {

/// Where a thread gave up the CPU. Threads that belong together must all stop at the same place.
struct Stop {
  enum class Kind : std::uint8_t { finished, barrier, subgroup };
  Kind kind = Kind::finished;
  int line = 0;

  friend bool operator==(Stop const&, Stop const&) = default;
};

/// Runs one workgroup at a time on one CPU thread, with a fiber for each GPU thread. A subgroup runs alone up to the
/// next barrier, and within it each lane runs up to the next subgroup operation.
class Workgroup {
 public:
  static constexpr int max_size = 1024;
  using Body = std::function<void(int thread)>;

  static Workgroup& instance() {
    thread_local Workgroup workgroup;
    return workgroup;
  }

  Workgroup(Workgroup const&) = delete;
  Workgroup& operator=(Workgroup const&) = delete;
  ~Workgroup() {
    // Each fiber returns by itself: destroying a live one would unwind it with an exception.
    body_ = nullptr;
    suspended_ = &scheduler_;
    for (int thread = 0; thread < fibers_; ++thread) lane(thread).fiber = std::move(lane(thread).fiber).resume();
  }

  /// Runs as a GPU does, for plain HIP: threads that have returned hold nobody up, and lanes may diverge.
  void run_loosely(int size, int subgroup_size, Body const& body) {
    while (fibers_ < size) add_lane();
    body_ = &body;
    for (int thread = 0; thread < size; ++thread) lane(thread).done = false;
    int const subgroups = (size + subgroup_size - 1) / subgroup_size;
    for (bool finished = false; !finished;) {
      for (int step = 0; step < subgroups; ++step) {
        int const first = (reversed ? subgroups - 1 - step : step) * subgroup_size;
        run_subgroup_loosely(first, std::min(first + subgroup_size, size));
      }
      finished = std::all_of(lanes_.begin(), lanes_.begin() + size, [](Lane const& member) { return member.done; });
    }
  }

  /// What the lanes that arrived at one place together have published.
  struct Meeting {
    std::array<std::uint64_t, 64> words;
    std::uint64_t lanes;
  };

  /// `exchange` for `run_loosely`.
  Meeting const& meet(std::uint64_t word, int line) {
    current_->published = word;
    stop({Stop::Kind::subgroup, line});
    return meeting_;
  }

  /// Demands that all threads of a workgroup or subgroup reach the same barriers and shuffles.
  Status run(int size, int subgroup_size, Body const& body) {
    while (fibers_ < size) add_lane();
    body_ = &body;
    for (int thread = 0; thread < size; ++thread) lane(thread).done = false;
    diverged_ = false;
    int const subgroups = (size + subgroup_size - 1) / subgroup_size;
    for (bool finished = false; !finished;) {
      finished = true;
      Stop first_stop;
      for (int step = 0; step < subgroups; ++step) {
        int const first = (reversed ? subgroups - 1 - step : step) * subgroup_size;
        auto const stop = run_subgroup(first, std::min(first + subgroup_size, size));
        if (step == 0) first_stop = stop;
        diverged_ |= stop != first_stop;
        finished &= stop.kind == Stop::Kind::finished;
      }
    }
    if (!diverged_) return {};
    return {StatusCode::backend_error, "divergent barrier: not every thread reached the same barrier or shuffle"};
  }

  /// Called on a fiber: lets the other lanes catch up.
  JARNEVON_NOINLINE void stop(Stop at) {
    current_->at = at;
    if (stopped_++ == 0) common_stop_ = at;
    if (at != common_stop_) {
      diverged_ = true;
      if (at.kind > common_stop_.kind) common_stop_ = at;  // Keep going until every lane has finished.
    }
    pass_on(current_->fiber);
  }

  /// Publishes a word, and returns what each thread published at this point.
  std::array<std::uint64_t, max_size> const& exchange(int thread, std::uint64_t word, int line) {
    // Two buffers in turn: a fast lane may publish its next word before a slow one has read this one.
    auto& words = exchanged_[round_ % 2];
    words[static_cast<std::size_t>(thread)] = word;
    stop({Stop::Kind::subgroup, line});
    return words;
  }

  /// Runs subgroups and lanes from last to first.
  bool reversed = false;

 private:
  struct Lane {
    boost::context::fiber fiber;
    Lane* next = nullptr;
    bool done = false;
    Stop at = {};
    std::uint64_t published = 0;
  };

  Workgroup() = default;

  Lane& lane(int thread) { return lanes_[static_cast<std::size_t>(thread)]; }

  void add_lane() {
    constexpr std::size_t stack_bytes = std::size_t{128} << 10;
    int const thread = fibers_;
    lane(thread).fiber = {std::allocator_arg, boost::context::protected_fixedsize_stack{stack_bytes},
                          [this, thread](boost::context::fiber&& caller) { return serve(thread, std::move(caller)); }};
    ++fibers_;
  }

  boost::context::fiber serve(int thread, boost::context::fiber&& caller) {
    *suspended_ = std::move(caller);
    // Stacks start at page boundaries. Without this shift, their hot ends would all fall into the same cache sets.
    [[maybe_unused]] auto* volatile shift =
        static_cast<char*>(__builtin_alloca(static_cast<std::size_t>(thread % 16) * 256 + 1));
    while (body_ != nullptr) {
      (*body_)(thread);
      current_->done = true;
      stop({});
    }
    return std::move(scheduler_);
  }

  /// Switches straight to the next lane, or back to the scheduler after the last.
  void pass_on(boost::context::fiber& own) {
    suspended_ = &own;
    current_ = current_->next;
    auto resumed_by = std::move(current_ != nullptr ? current_->fiber : scheduler_).resume();
    *suspended_ = std::move(resumed_by);
  }

  Stop run_subgroup(int first, int last) {
    do {
      Lane start;
      for (int step = 0; step < last - first; ++step) {
        Lane& member = lane(reversed ? first + step : last - 1 - step);
        if (!member.done) member.next = std::exchange(start.next, &member);
      }
      if (start.next == nullptr) return {};
      stopped_ = 0;
      ++round_;
      current_ = &start;
      pass_on(scheduler_);
    } while (common_stop_.kind == Stop::Kind::subgroup);
    return common_stop_;
  }

  /// Where lanes wait at different shuffles, the earliest line goes first, so that branches end before what follows.
  void run_subgroup_loosely(int first, int last) {
    Stop next = {};
    for (bool is_first = true;; is_first = false) {
      Lane start;
      meeting_.lanes = 0;
      for (int step = 0; step < last - first; ++step) {
        int const place = reversed ? step : last - first - 1 - step;
        Lane& member = lane(first + place);
        if (member.done || (!is_first && member.at != next)) continue;
        member.next = std::exchange(start.next, &member);
        meeting_.words[static_cast<std::size_t>(place)] = member.published;
        meeting_.lanes |= std::uint64_t{1} << place;
      }
      if (start.next == nullptr) return;
      current_ = &start;
      pass_on(scheduler_);
      bool any_waits = false;
      for (int thread = first; thread < last; ++thread) {
        auto const at = lane(thread).at;
        if (at.kind == Stop::Kind::subgroup && (!std::exchange(any_waits, true) || at.line < next.line)) next = at;
      }
      if (!any_waits) return;
    }
  }

  Meeting meeting_ = {};
  std::array<Lane, max_size> lanes_;
  int fibers_ = 0;  ///< So many lanes have one.
  boost::context::fiber scheduler_;
  boost::context::fiber* suspended_ = &scheduler_;  ///< Where the fiber that just stopped is to be kept.
  Lane* current_ = nullptr;
  Body const* body_ = nullptr;
  std::array<std::array<std::uint64_t, max_size>, 2> exchanged_ = {};
  std::size_t round_ = 0;
  int stopped_ = 0;
  Stop common_stop_;
  bool diverged_ = false;
};

}  // namespace jarnevon::detail::host
