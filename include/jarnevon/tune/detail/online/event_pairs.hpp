#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/tune/detail/online/shape_race.hpp>

namespace jarnevon::detail {

/// Two events around one launch of the application's.
struct EventPair {
  driver::Event start;
  driver::Event stop;
  ShapeRace* shape = nullptr;
  int candidate = no_candidate;
};

/// A bounded pool of them.
class EventPairs {
 public:
  /// Whether `take` may be called.
  bool has_spare() {
    constexpr std::size_t most_pairs = 64;
    if (spare_.empty() && all_.size() < most_pairs) {
      auto& pair = all_.emplace_back();
      if (pair.start.create() && pair.stop.create()) spare_.push_back(&pair);
    }
    return !spare_.empty();
  }

  EventPair& take() {
    auto& pair = *spare_.back();
    spare_.pop_back();
    return pair;
  }

  void put_back(EventPair& pair) { spare_.push_back(&pair); }

  /// Both events have been recorded.
  void await(EventPair& pair) { awaited_.push_back(&pair); }

  /// Calls `take_time(pair, microseconds)` for each launch that has ended, and waits for none.
  template <class TakeTime>
  void collect(TakeTime const& take_time) {
    std::erase_if(awaited_, [&](EventPair* pair) {
      if (!pair->stop.has_passed()) return false;
      double elapsed = 0;
      take_time(*pair, pair->stop.microseconds_since(pair->start, elapsed) ? elapsed : 0);
      spare_.push_back(pair);
      return true;
    });
  }

 private:
  std::deque<EventPair> all_;
  std::vector<EventPair*> spare_;
  std::vector<EventPair*> awaited_;
};

}  // namespace jarnevon::detail
