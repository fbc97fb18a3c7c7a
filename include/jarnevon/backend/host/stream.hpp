#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include <jarnevon/backend/host/detail/scheduler.hpp>

namespace jarnevon::host {

/// `Stream{}` is the default stream. A stream belongs to the CPU thread that uses it.
using Stream = detail::host::Queue*;

inline Status synchronize(Stream stream) { return detail::host::Scheduler::instance().finish(stream); }

/// Every launch on the host returns its own status.
inline Status last_launch_status() { return {}; }

class OwnedStream {
 public:
  Status create() {
    queue_.reset(std::make_unique<detail::host::Queue>().release());
    return {};
  }
  Stream get() const { return queue_.get(); }

 private:
  struct FinishAndDelete {
    void operator()(Stream stream) const {
      static_cast<void>(synchronize(stream));
      std::default_delete<detail::host::Queue>{}(stream);
    }
  };
  std::unique_ptr<detail::host::Queue, FinishAndDelete> queue_;
};

class Event {
 public:
  Status create() {
    latest_ = std::make_shared<Moment>(Moment{.reached = true});
    return {};
  }
  Status record(Stream stream) {
    latest_ = std::make_shared<Moment>();
    return scheduler().submit(stream, {[moment = latest_] {
                                *moment = {true, std::chrono::steady_clock::now()};
                                return Status{};
                              }});
  }

  /// Later work on `stream` waits for the latest `record`.
  Status hold_back(Stream stream) const {
    return scheduler().submit(stream, {[] { return Status{}; }, [moment = latest_] { return moment->reached; }});
  }

  /// Waits for this event, and gives the time since `start`.
  Status microseconds_since(Event const& start, double& elapsed) const {
    JARNEVON_TRY(scheduler().run_until([&] { return latest_->reached; }));
    elapsed = std::chrono::duration<double, std::micro>(latest_->time - start.latest_->time).count();
    return {};
  }

 private:
  struct Moment {
    bool reached = false;
    std::chrono::steady_clock::time_point time = {};
  };
  static detail::host::Scheduler& scheduler() { return detail::host::Scheduler::instance(); }

  std::shared_ptr<Moment> latest_;
};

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

/// Collects what `submit()` puts on `stream`, then runs it. As on a GPU, it fails if `submit` allocates or waits.
template <class Submit>
Status run_captured(Stream /*stream*/, Submit const& submit) {
  auto& scheduler = detail::host::Scheduler::instance();
  scheduler.capturing = true;
  Status const submitted = submit();
  scheduler.capturing = false;
  Status const ran = scheduler.finish(nullptr);
  return submitted ? ran : submitted;
}

}  // namespace jarnevon::host
