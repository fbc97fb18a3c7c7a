#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include <jarnevon/backend/gpu/detail/streams.hpp>

namespace jarnevon::detail::gpu {

/// Times batches of launches between two events.
class Stopwatch {
 public:
  Status create() {
    JARNEVON_TRY(start_.create());
    return stop_.create();
  }

  /// Waits for what `submit()` puts on `stream`, and gives the time that it took.
  template <class Submit>
  Status time(Timing timing, Stream stream, Submit const& submit, double& microseconds) {
    CapturedGraph graph;
    if (timing == Timing::graph) JARNEVON_TRY(graph.capture(stream, submit));
    submitted_ = false;
    if (timing != Timing::eager) {
      JARNEVON_TRY(status_of(JARNEVON_API(StreamAddCallback)(stream, hold_stream, &submitted_, 0)));
    }
    Status status = start_.record(stream);
    if (status) status = timing == Timing::graph ? graph.launch(stream) : submit();
    if (status) status = stop_.record(stream);
    submitted_ = true;
    Status const finished = backend::synchronize(stream);
    JARNEVON_TRY(status);
    JARNEVON_TRY(finished);
    return stop_.microseconds_since(start_, microseconds);
  }

 private:
  /// Later work on a stream waits for its callbacks. This one gives up after a while, since a launcher may itself wait
  /// for the stream, or fill the runtime's queue.
  static void hold_stream(Stream /*stream*/, JARNEVON_API(Error_t) /*error*/, void* submitted) {
    auto const deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{20};
    while (!*static_cast<std::atomic<bool>*>(submitted) && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
  }

  Event start_;
  Event stop_;
  std::atomic<bool> submitted_ = false;
};

}  // namespace jarnevon::detail::gpu
