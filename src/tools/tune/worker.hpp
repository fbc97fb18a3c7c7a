#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/context.hpp"
#include "tools/tune/child_process.hpp"

namespace jarnevon::tools {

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
  Worker(std::span<Tunable const> tunables, WorkerOptions options);

  Device const& device() const { return opened_.device; }
  DeviceIdentity const& identity() const { return opened_.identity; }
  double timeout_s() const { return options_.timeout_s; }

  /// Makes this the trial of a problem. It throws `InputError` if the operation declines.
  void prepare(Tunable const& tunable, Problem problem);

  std::string verify(int candidate) override;
  double time_us(int candidate, int launches) override;
  void restart() override { child_.reset(); }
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
    enum class Kind : std::uint8_t { done, declined, failed, launching, launched };
    Kind kind = Kind::done;
    RowStatus failure = RowStatus::crashed;
    int launches = 0;
    double time_us = 0;
    Work work = {};
    Device device = {};
    DeviceIdentity identity = {};
  };

  void start();
  void ensure_prepared();
  Reply ask_without_candidate(Request const& request);
  Reply ask(Request const& request);
  Reply await_reply(int candidate);

  // These run in the child.
  void serve(Channel const& channel);
  Reply open_device() const;

  std::span<Tunable const> tunables_;
  WorkerOptions options_;
  std::optional<ChildProcess> child_;
  Reply opened_;
  std::size_t tunable_ = 0;
  Problem problem_;
  bool prepared_ = false;
  Work work_;
  std::string text_;
  std::map<int, double> launch_seconds_;
};

/// How a row that timed out begins its note. The timeout follows.
inline constexpr std::string_view timeout_note = "no result within ";

}  // namespace jarnevon::tools
