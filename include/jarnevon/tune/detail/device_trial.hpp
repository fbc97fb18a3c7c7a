#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/ops/workspace.hpp>
#include <jarnevon/tune/detail/failure_status.hpp>
#include <jarnevon/tune/fixture.hpp>

#if JARNEVON_GPU
#include <jarnevon/backend/gpu/detail/stopwatch.hpp>
#else
#include <jarnevon/backend/host/detail/stopwatch.hpp>
#endif

namespace jarnevon::detail {

/// Verifies and times candidates on the buffers of a `Fixture`.
class DeviceTrial final : public Trial {
 public:
  using Launch = std::function<Status(Choice const&, Workspace, backend::Stream)>;

  JARNEVON_COLD DeviceTrial(OperationInfo const& operation, Problem const& problem, Device const& device,
                            TrialOptions const& options, std::function<Launch(Fixture&)> const& prepare)
      : operation_(operation), words_(problem.words), fixture_(device, problem.file), options_(options) {
#if !JARNEVON_GPU
    driver::plain_wave_size() = device.subgroup_size;
#endif
    launch_ = prepare(fixture_);
    std::size_t bytes = 0;
    for (auto const& buffer : fixture_.buffers_) bytes += buffer.size() + guard_bytes;
    auto const rotating_bytes = options.rotating_bytes.value_or(JARNEVON_GPU ? bytes_beyond_caches(device) : 0);
    copies_ = bytes == 0 ? 1 : std::max<std::size_t>((rotating_bytes + bytes - 1) / bytes, 1);
    for (auto& buffer : fixture_.buffers_) buffer.allocate(copies_);
    or_throw(stream_.create());
    or_throw(stopwatch_.create());
    if (!fixture_.like_reference_.empty()) run_reference();
  }

  std::string verify(int candidate) override {
    // A candidate finds the workspace as it left it, because that is how an application calls it again.
    bool const is_repeat = candidate == last_candidate_;
    auto const choice = choose(candidate);
    if (!is_repeat) workspace_.spoil();
    workspace_.set_guards();
    reset();
    auto const submit = [&] { return submit_launch(choice); };
    watched(1, [&] {
      JARNEVON_TRY(options_.captured ? driver::run_captured(stream_.get(), submit) : submit());
      return backend::synchronize(stream_.get());
    });
    auto fault = inspect();
    for (auto const& buffer : fixture_.buffers_) buffer.restore(0, stream_.get());
    return fault;
  }

  double time_us(int candidate, int launches) override {
    auto const choice = choose(candidate);
    auto const& buffers = fixture_.buffers_;
    bool const restores =
        std::any_of(buffers.begin(), buffers.end(), [](auto const& buffer) { return buffer.use() == Use::in_out; });
    double total = 0;
    for (auto left = static_cast<std::size_t>(launches); left > 0;) {
      // In-out buffers are restored outside the timed stretch, so a stretch may use each copy only once.
      auto const stretch = restores ? std::min(left, copies_) : left;
      total += time_stretch(choice, stretch);
      left -= stretch;
    }
    return total / launches;
  }

  Work work() override { return fixture_.work_; }

  JARNEVON_COLD std::vector<Figure> figures(int candidate) override {
    auto const choice = choose(candidate);
    std::vector<Figure> figures;
    for (auto const& [name, compute] : fixture_.figures_) {
      reset();
      figures.push_back({name, compute([&] {
                           or_throw(submit_launch(choice));
                           or_throw(backend::synchronize(stream_.get()));
                         })});
    }
    reset();
    return figures;
  }

 private:
  using Use = GuardedBuffer::Use;

  JARNEVON_COLD void run_reference() {
    auto const trusted = operation_.scorer.best({words_, fixture_.device()}, {});
    auto const& own = fixture_.reference_;
    if (!own && trusted.index == no_candidate) throw InputError{concat("there is no reference: ", trusted.reason)};
    auto const whose = own ? "" : concat(", of ", operation_[trusted.index].id, ",");
    auto const workspace = workspace_.reserve(own ? fixture_.reference_workspace_bytes_ : trusted.workspace_bytes);
    try {
      watched(1, [&] {
        JARNEVON_TRY(own ? own(workspace, stream_.get()) : submit_launch(trusted));
        return backend::synchronize(stream_.get());
      });
    } catch (BackendError const& error) {
      throw InputError{concat("the reference launch", whose, " failed: ", error.what())};
    }
    if (!own) demand_telling_reference(whose);
    for (auto const& [number, info] : fixture_.like_reference_)
      expect_its_contents(fixture_.buffers_[number], info, number + 1);
    reset();
  }

  /// Many zeros from random inputs are no chance. A broken kernel would agree with them, and a right one would not.
  JARNEVON_COLD void demand_telling_reference(std::string const& whose) const {
    constexpr std::size_t many = 16;
    std::size_t zeros = 0;
    for (auto const& [number, info] : fixture_.like_reference_) {
      if (!is_all_zeros(fixture_.buffers_[number].contents(), info)) return;
      zeros += info.count;
    }
    if (zeros == 0) throw InputError{"its outputs are empty, so nothing can be checked; is a field of the workload 0?"};
    auto const& buffers = fixture_.buffers_;
    if (zeros < many || std::all_of(
                            buffers.begin(), buffers.end(),
                            [](auto const& one) { return one.use() == Use::output || one.size() == 0; }))
      return;
    throw InputError{
        concat("the reference launch", whose, " wrote only zeros; mend it, or give a fixture that expects them")};
  }

  Choice choose(int candidate) {
    auto const choice = choose_named(operation_, {words_, fixture_.device(), {.candidate = operation_[candidate].id}});
    if (choice.index == no_candidate) throw BackendError{choice.passed_over_because};
    workspace_.reserve(choice.workspace_bytes);
    last_candidate_ = candidate;
    return choice;
  }

  Status submit_launch(Choice const& choice) { return launch_(choice, workspace_.usable(), stream_.get()); }

  template <class Launches>
  void watched(std::size_t count, Launches const& launches) const {
    if (options_.watch) options_.watch(static_cast<int>(count));
    Status const status = launches();
    if (options_.watch) options_.watch(0);
    if (!status) throw TrialFailure{row_status_of(status), status.message};
  }

  void reset() {
    fixture_.current_ = 0;
    for (auto const& buffer : fixture_.buffers_) buffer.reset();
  }

  std::string inspect() {
    if (auto const fault = workspace_.inspect(); !fault.empty()) return "the workspace " + fault;
    std::size_t number = 0;
    bool checked = !fixture_.checks_.empty();
    for (auto& buffer : fixture_.buffers_) {
      ++number;
      checked |= buffer.use() != Use::input;
      if (auto const fault = buffer.inspect(); !fault.empty()) {
        return concat("buffer ", std::to_string(number), " ", fault);
      }
    }
    if (!checked) throw InputError{"the fixture has no output and no check, so a wrong candidate could win"};
    for (auto const& is_right : fixture_.checks_) {
      if (!is_right()) return "the operation's own check failed";
    }
    return "";
  }

  double time_stretch(Choice const& choice, std::size_t launches) {
    auto const first = next_copy_;
    auto const launch = [&] {
      fixture_.current_ = std::exchange(next_copy_, (next_copy_ + 1) % copies_);
      return submit_launch(choice);
    };
    double elapsed = 0;
    watched(launches, [&] { return stopwatch_.time(options_.timing, stream_.get(), launches, launch, elapsed); });
    // Restoring now, and not just before the next use, gives the copies time to leave the caches.
    for (std::size_t i = 0; i < std::min(launches, copies_); ++i) {
      for (auto const& buffer : fixture_.buffers_) buffer.restore((first + i) % copies_, stream_.get());
    }
    return elapsed;
  }

  OperationInfo const& operation_;
  std::vector<Word> words_;
  Fixture fixture_;
  TrialOptions options_;
  Launch launch_;
  std::size_t copies_ = 1;
  std::size_t next_copy_ = 0;
  GuardedWorkspace workspace_;
  int last_candidate_ = no_candidate;
  driver::OwnedStream stream_;
  driver::Stopwatch stopwatch_;
};

}  // namespace jarnevon::detail
