#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <jarnevon/jarnevon.hpp>
#include <jarnevon/tune/detail/launch_status.hpp>
#include <jarnevon/tune/detail/online/live_tuner.hpp>

namespace jarnevon {

/// Tunes an operation on the application's own launches. Any number of threads may share one.
///
/// A `launch` takes a `Decision<Op>`, and returns nothing, a `Status` or a `hipError_t`. It must put all its work on
/// the stream that the call names. No output is checked, so every candidate must be known to be right.
template <class Op, std::uint64_t Edition = detail::Checked<Op>::edition>
class Autotuner {
 public:
  using Workload = typename Op::Workload;

  explicit Autotuner(Device const& device, AutotunerOptions options = {})
      : tuner_(std::make_unique<detail::LiveTuner>(detail::operation_info<Op>, device, std::move(options))) {}
  Autotuner(Autotuner&&) noexcept = default;
  Autotuner& operator=(Autotuner&&) = delete;

  /// Saves.
  ~Autotuner() {
    if (!tuner_) return;
    if (auto const saved = save(); !saved)
      detail::log("jarnevon: the autotuner's results were not saved: " + saved.error());
  }

  /// Launches once, and returns what `launch` returns. It never waits for the GPU. If a candidate on trial declines,
  /// the best one so far is launched in its place.
  template <class Launch>
  JARNEVON_INLINE auto run(Workload const& workload, backend::Stream stream, Launch const& launch,
                           Requirements const& requirements = {}) const {
    auto const key = key_of(workload, requirements);
    auto const& decided = tuner_->decided();
    auto const entry = requirements.candidate.empty() ? decided.find(std::span{key}) : detail::Memo::none;
    if (entry == detail::Memo::none) [[unlikely]] {
      return explore(workload, stream, launch, requirements);
    }
    return launch(
        Decision<Op, Edition>{decided.choice(entry, std::span{key}), workload, tuner_->device(), requirements});
  }

  /// Decides a shape now, by launching many times and waiting, and gives the winner. It is for launches that may be
  /// repeated. Call it before a graph is captured.
  template <class Launch>
  Decision<Op, Edition> warm_up(Workload const& workload, backend::Stream stream, Launch const& launch,
                                Requirements const& requirements = {}) const {
    return race(workload, stream, launch, requirements, nullptr);
  }

  /// The same, also with candidates that need preparation. `prepare(decision)` runs before each candidate's launches,
  /// and last for the winner.
  template <class Launch, std::invocable<Decision<Op, Edition>> Prepare>
  Decision<Op, Edition> warm_up(Workload const& workload, backend::Stream stream, Launch const& launch,
                                Prepare const& prepare, Requirements const& requirements = {}) const {
    return race(workload, stream, launch, requirements, prepare);
  }

  /// Ends all exploring. Each shape keeps its best candidate so far.
  void freeze() const { tuner_->freeze(); }

  /// Adds what has been found to the table, under its lock.
  Result<void> save() const { return tuner_->save(); }

  /// The table as text, with what has been found.
  std::string results() const { return tuner_->results(); }

  /// Freezes, and from now on chooses by these `results` and by none of its own. Ranks that adopt the same text choose
  /// alike.
  Result<void> adopt(std::string_view results) const { return tuner_->adopt(results); }

  /// How many calls of `run` have tried another candidate than the best one so far.
  std::uint64_t trials() const { return tuner_->trials(); }

 private:
  JARNEVON_INLINE static auto key_of(Workload const& workload, Requirements const& requirements) {
    return detail::with_members<Workload>([&](auto... member) {
      return std::array<detail::Word, sizeof...(member) + 1>{detail::to_word(member(workload))...,
                                                             detail::requirements_word(requirements, 0)};
    });
  }

  // By value, so that the caller's arguments can stay in registers when the shape is decided.
  template <class Launch>
  JARNEVON_NOINLINE auto explore(Workload workload, backend::Stream stream, Launch const& launch,
                                 Requirements requirements) const
      -> decltype(launch(std::declval<Decision<Op, Edition> const&>())) {
    auto const plan = tuner_->plan(key_of(workload, requirements), requirements, stream);
    Decision<Op, Edition> const decision{plan.choice, workload, tuner_->device(), requirements};
    if (plan.events == nullptr) return launch(decision);
    bool const has_started = bool{plan.events->start.record(stream)};
    auto const finish = [&](Status status) {
      tuner_->finish(*plan.events, status && has_started && plan.events->stop.record(stream));
    };
    if constexpr (std::is_void_v<decltype(launch(decision))>) {
      launch(decision);
      finish({});
    } else {
      auto const outcome = launch(decision);
      auto const status = detail::status_of_launch([&] { return outcome; });
      finish(status);
      return plan.is_trial && status.code == StatusCode::declined ? explore(workload, stream, launch, requirements)
                                                                  : outcome;
    }
  }

  template <class Launch, class Prepare>
  Decision<Op, Edition> race(Workload const& workload, backend::Stream stream, Launch const& launch,
                             Requirements const& requirements, Prepare const& prepare) const {
    constexpr bool can_prepare = !std::is_null_pointer_v<Prepare>;
    auto const prepared = [&](Decision<Op, Edition> const& decision) {
      if constexpr (can_prepare)
        return detail::status_of_launch([&] { return prepare(decision); });
      else
        return Status{};
    };
    detail::EventPair events;
    bool const can_time = !detail::driver::is_capturing(stream) && events.start.create() && events.stop.create();
    auto const time_us = [&](detail::Choice const& choice, int launches) {
      Decision<Op, Edition> const decision{choice, workload, tuner_->device(), requirements};
      auto const once = [&] { return detail::status_of_launch([&] { return launch(decision); }); };
      // The first launch loads the code, and keeps the GPU busy while the others are submitted.
      bool succeeded = can_time && prepared(decision) && once() && events.start.record(stream);
      for (int i = 0; i < launches; ++i) succeeded = succeeded && once();
      double elapsed = 0;
      succeeded = succeeded && events.stop.record(stream) && events.stop.microseconds_since(events.start, elapsed);
      return succeeded ? std::max(elapsed / launches, 1e-3) : 0;
    };
    Decision<Op, Edition> const winner{
        tuner_->warm_up(key_of(workload, requirements), requirements, can_prepare, time_us), workload, tuner_->device(),
        requirements};
    if (!winner || prepared(winner)) return winner;
    return {{.reason = "the winner could not be prepared"}, workload, tuner_->device(), requirements};
  }

  std::unique_ptr<detail::LiveTuner> tuner_;
};

}  // namespace jarnevon
