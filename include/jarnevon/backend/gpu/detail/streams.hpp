#pragma once

#include <memory>
#include <type_traits>

#include <jarnevon/backend/detail/handle_kinds.hpp>
#include <jarnevon/backend/gpu/stream.hpp>

namespace jarnevon::detail::gpu {

using backend::Stream;

/// The error of a launch that was written with `<<<>>>`, which returns none itself.
inline Status last_launch_status() { return status_of(JARNEVON_API(GetLastError)()); }

class OwnedStream {
 public:
  Status create(StreamKind kind = StreamKind::blocking) {
    unsigned const flags = kind == StreamKind::blocking ? JARNEVON_API(StreamDefault) : JARNEVON_API(StreamNonBlocking);
    Stream stream{};
    JARNEVON_TRY(status_of(JARNEVON_API(StreamCreateWithFlags)(&stream, flags)));
    handle_.reset(stream);
    return {};
  }
  Stream get() const { return handle_.get(); }

 private:
  struct Destroy {
    void operator()(Stream stream) const { static_cast<void>(JARNEVON_API(StreamDestroy)(stream)); }
  };
  std::unique_ptr<std::remove_pointer_t<Stream>, Destroy> handle_;
};

class Event {
 public:
  Status create(EventKind kind = EventKind::timing) {
    unsigned const flags = kind == EventKind::timing ? JARNEVON_API(EventDefault) : JARNEVON_API(EventDisableTiming);
    Handle event{};
    JARNEVON_TRY(status_of(JARNEVON_API(EventCreateWithFlags)(&event, flags)));
    handle_.reset(event);
    return {};
  }
  Status record(Stream stream) { return status_of(JARNEVON_API(EventRecord)(handle_.get(), stream)); }

  /// Later work on `stream` waits for the latest `record`.
  Status hold_back(Stream stream) const { return status_of(JARNEVON_API(StreamWaitEvent)(stream, handle_.get(), 0)); }

  /// Waits for this event, and gives the time since `start`.
  Status microseconds_since(Event const& start, double& elapsed) const {
    float milliseconds = 0;
    JARNEVON_TRY(status_of(JARNEVON_API(EventSynchronize)(handle_.get())));
    JARNEVON_TRY(status_of(JARNEVON_API(EventElapsedTime)(&milliseconds, start.handle_.get(), handle_.get())));
    elapsed = 1000.0 * static_cast<double>(milliseconds);
    return {};
  }

 private:
  using Handle = JARNEVON_API(Event_t);
  struct Destroy {
    void operator()(Handle event) const { static_cast<void>(JARNEVON_API(EventDestroy)(event)); }
  };
  std::unique_ptr<std::remove_pointer_t<Handle>, Destroy> handle_;
};

/// Captures what `submit()` puts on `stream` into a graph, then runs the graph. It fails if `submit` allocates or
/// waits.
template <class Submit>
Status run_captured(Stream stream, Submit const& submit) {
  JARNEVON_TRY(status_of(JARNEVON_API(StreamBeginCapture)(stream, JARNEVON_API(StreamCaptureModeGlobal))));
  Status status = submit();
  JARNEVON_API(Graph_t) graph{};
  JARNEVON_TRY(status_of(JARNEVON_API(StreamEndCapture)(stream, &graph)));
  JARNEVON_API(GraphExec_t) executable{};
  if (status) status = status_of(JARNEVON_API(GraphInstantiateWithFlags)(&executable, graph, 0));
  if (status) status = status_of(JARNEVON_API(GraphLaunch)(executable, stream));
  if (status) status = backend::synchronize(stream);
  if (executable != nullptr) static_cast<void>(JARNEVON_API(GraphExecDestroy)(executable));
  static_cast<void>(JARNEVON_API(GraphDestroy)(graph));
  return status;
}

}  // namespace jarnevon::detail::gpu
