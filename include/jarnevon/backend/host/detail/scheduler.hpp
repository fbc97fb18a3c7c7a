#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <functional>
#include <list>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/backend/host/detail/errors.hpp>
#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon::detail::host {

struct Task {
  std::function<Status()> run;
  std::function<bool()> ready = {};  ///< Empty for a task that waits for nothing but its own stream.
};

struct Queue {
  std::list<Task> tasks;
};

/// Runs the streams of one CPU thread: each task at once, or, while deferring, later and in a seeded order.
class Scheduler {
 public:
  static Scheduler& instance() {
    thread_local Scheduler scheduler;
    return scheduler;
  }

  Status submit(Queue* stream, Task task) {
    if (!deferring && !capturing) return task.run();
    Queue* const queue = stream != nullptr ? stream : &default_queue_;
    if (queue->tasks.empty()) busy_.push_back(queue);
    queue->tasks.push_back(std::move(task));
    return {};
  }

  /// Runs tasks of any stream until `done()`, or until none is left.
  template <class Done>
  Status run_until(Done const& done) {
    JARNEVON_TRY(forbid_in_capture());
    Status first_error;
    while (!busy_.empty() && !done()) {
      // Staying on one stream for a while reaches the lopsided orders that expose a missing event.
      if (random() % 4 == 0) std::swap(busy_.front(), busy_[random() % busy_.size()]);
      auto const next = std::find_if(busy_.begin(), busy_.end(), [](Queue const* queue) {
        return !queue->tasks.front().ready || queue->tasks.front().ready();
      });
      if (next == busy_.end()) return {StatusCode::backend_error, "streams wait for each other's events"};
      Task const task = std::move((*next)->tasks.front());
      (*next)->tasks.pop_front();
      if ((*next)->tasks.empty()) busy_.erase(next);
      if (auto const status = task.run(); first_error) first_error = status;
    }
    return first_error;
  }

  Status finish(Queue const* stream) {
    return run_until([&] { return stream != nullptr && stream->tasks.empty(); });
  }

  Status forbid_in_capture() const {
    return capturing ? Status{StatusCode::backend_error, forbidden_in_capture_text} : Status{};
  }

  double now_us() const {
    if (simulated_us) return *simulated_us;
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);  // <chrono> would add a tenth to the time that a source takes to compile.
    return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
  }

  std::optional<double> simulated_us;  ///< If it is set, it is the clock. A test's launcher adds to it.
  bool deferring = false;
  bool capturing = false;
  std::uint64_t random_state = 0;

 private:
  std::uint64_t random() { return scramble(random_state += 0x9e3779b97f4a7c15U); }

  Queue default_queue_;
  std::vector<Queue*> busy_;
};

}  // namespace jarnevon::detail::host
