#pragma once

#include <chrono>

#include <jarnevon/backend/host/detail/streams.hpp>

namespace jarnevon::detail::host {

/// The host runs each launch as it is submitted, so every `Timing` is the same here.
class Stopwatch {
 public:
  Status create() { return {}; }

  template <class Submit>
  Status time(Timing /*timing*/, Queue* stream, Submit const& submit, double& microseconds) {
    auto const start = std::chrono::steady_clock::now();
    JARNEVON_TRY(submit());
    JARNEVON_TRY(Scheduler::instance().finish(stream));
    microseconds = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    return {};
  }
};

}  // namespace jarnevon::detail::host
