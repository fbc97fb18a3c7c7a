#pragma once

#include <cstdint>

#include <jarnevon/backend/host/detail/scheduler.hpp>

namespace jarnevon::host {

/// `Stream{}` is the default stream. A stream belongs to the CPU thread that uses it.
using Stream = detail::host::Queue*;

inline Status synchronize(Stream stream) { return detail::host::Scheduler::instance().finish(stream); }

/// While one exists, streams hold their work back until something waits, and then interleave it in an order that
/// `seed` picks. A missing event then changes the result for some seed.
class InterleavedStreams {
 public:
  explicit InterleavedStreams(std::uint64_t seed) {
    scheduler_.deferring = true;
    scheduler_.random_state = detail::scramble(seed);
  }
  InterleavedStreams(InterleavedStreams const&) = delete;
  InterleavedStreams& operator=(InterleavedStreams const&) = delete;
  ~InterleavedStreams() {
    static_cast<void>(scheduler_.finish(nullptr));
    scheduler_.deferring = false;
  }

 private:
  detail::host::Scheduler& scheduler_ = detail::host::Scheduler::instance();
};

}  // namespace jarnevon::host
