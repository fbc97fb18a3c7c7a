#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/tune/detail/child_process.hpp>
#include <jarnevon/tune/detail/race.hpp>

namespace jarnevon::detail {

struct WorkerOptions {
  int device_index = 0;
  bool wrap_device_index = false;      ///< Take the index modulo the number of devices.
  std::optional<Device> pose_as = {};  ///< For the host backend: the subgroup size to run at.
  TrialOptions trial = {};
  double timeout_s = 60;  ///< For one launch.
};

/// Runs trials in a child process, and starts another whenever a candidate crashes, hangs or misbehaves. The parent
/// never touches the GPU, because a runtime that has been initialised does not survive `fork`.
class Worker final : public Trial {
 public:
  Worker(std::span<Tunable const> tunables, WorkerOptions const& options) : tunables_(tunables), options_(options) {
    start();
  }

  Device const& device() const { return device_; }

  /// Makes this the trial of a problem. It throws `InputError` if the operation declines.
  void prepare(Tunable const& tunable, Problem problem) {
    tunable_ = static_cast<std::size_t>(&tunable - tunables_.data());
    problem_ = std::move(problem);
    launch_seconds_.clear();
    prepared_ = false;
    ensure_prepared();
  }

  std::string verify(int candidate) override {
    ensure_prepared();
    auto const began = std::chrono::steady_clock::now();
    ask({.kind = Request::Kind::verify, .candidate = candidate}, options_.timeout_s);
    launch_seconds_[candidate] = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (!text_.empty()) child_.reset();  // It may have written anywhere.
    return text_;
  }

  double time_us(int candidate, int launches) override {
    ensure_prepared();
    double const patience = options_.timeout_s + 2 * launches * launch_seconds_[candidate];
    return ask({.kind = Request::Kind::time, .candidate = candidate, .launches = launches}, patience).time_us;
  }

  Work work() override { return work_; }

 private:
  struct Request {
    enum class Kind : std::uint8_t { open, prepare, verify, time };
    Kind kind = Kind::open;
    std::size_t tunable = 0;
    int candidate = 0;
    int launches = 0;
  };
  struct Reply {
    enum class Kind : std::uint8_t { done, declined, failed };
    Kind kind = Kind::done;
    Device device = {};
    Work work = {};
    double time_us = 0;
  };

  static constexpr double unlimited_s = 1e6;

  void start() {
    child_.emplace([this](Channel const& channel) { serve(channel); });
    prepared_ = false;
    device_ = ask_without_candidate({}).device;
  }

  void ensure_prepared() {
    if (!child_) start();
    if (!prepared_) work_ = ask_without_candidate({.kind = Request::Kind::prepare, .tunable = tunable_}).work;
    prepared_ = true;
  }

  /// A failure here is no candidate's fault, and must not be recorded as one.
  Reply ask_without_candidate(Request const& request) {
    try {
      return ask(request, unlimited_s);
    } catch (BackendError const& error) {
      throw InputError{error.what()};
    }
  }

  Reply ask(Request const& request, double seconds) {
    auto const& channel = child_->channel();
    bool const sent = channel.send(request) && channel.send(problem_.words) && channel.send(problem_.file);
    if (sent && !channel.wait(seconds)) {
      child_.reset();
      throw TimedOut{concat("no result within ", format_fixed(seconds, 1), " s")};
    }
    Reply reply;
    if (!sent || !channel.receive(reply) || !channel.receive(text_)) {
      reply.kind = Reply::Kind::failed;
      text_ = "the worker process died: " + child_->stop();
    }
    if (reply.kind == Reply::Kind::declined) throw InputError{text_};
    if (reply.kind == Reply::Kind::done) return reply;
    child_.reset();  // A GPU error sticks to its process.
    throw BackendError{text_};
  }

  // The rest runs in the child.

  Device open_device() const {
    auto const& platform = tunables_.front().platform;
    int const count = platform.device_count();
    int const index = options_.wrap_device_index && count > 0 ? options_.device_index % count : options_.device_index;
    auto const found = or_throw(platform.device(index));
    or_throw(platform.use_device(index));
    return options_.pose_as.value_or(found);
  }

  void serve(Channel const& channel) {
    std::unique_ptr<Trial> trial;
    Request request;
    while (channel.receive(request) && channel.receive(problem_.words) && channel.receive(problem_.file)) {
      Reply reply;
      std::string text;
      try {
        switch (request.kind) {
          case Request::Kind::open: reply.device = device_ = open_device(); break;
          case Request::Kind::prepare:
            trial.reset();
            trial = tunables_[request.tunable].prepare(problem_, device_, options_.trial);
            reply.work = trial->work();
            break;
          case Request::Kind::verify: text = trial->verify(request.candidate); break;
          case Request::Kind::time: reply.time_us = trial->time_us(request.candidate, request.launches); break;
        }
      } catch (std::exception const& error) {
        reply.kind = dynamic_cast<InputError const*>(&error) != nullptr ? Reply::Kind::declined : Reply::Kind::failed;
        text = error.what();
      }
      if (!channel.send(reply) || !channel.send(text)) break;
    }
  }

  std::span<Tunable const> tunables_;
  WorkerOptions options_;
  std::optional<ChildProcess> child_;
  Device device_;
  std::size_t tunable_ = 0;
  Problem problem_;
  bool prepared_ = false;
  Work work_;
  std::string text_;
  std::map<int, double> launch_seconds_;
};

}  // namespace jarnevon::detail
