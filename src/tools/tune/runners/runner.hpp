#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/context.hpp"
#include "tools/tune/budget.hpp"

namespace jarnevon::tools {

/// What times are measured on. Only a real GPU's say anything of a GPU.
enum class Clock : std::uint8_t { gpu, cpu, simulator, other };

inline Clock clock_of(Platform const& platform, DeviceIdentity const& identity) {
  return !platform.is_gpu ? Clock::cpu : identity.name.view().starts_with("simulated") ? Clock::simulator : Clock::gpu;
}

/// Where the tuner gets its times: a device, the rows of a table, or a function. It is the trial of one problem at a
/// time. One that waits for something throws `OutOfTime` when the budget ends.
class Runner : public Trial {
 public:
  virtual Device device() const { return {}; }
  /// As rows name it.
  virtual std::string device_name() const = 0;
  virtual std::string toolchain() const { return ""; }
  /// The timeout that the user asked for, or 0.
  virtual double timeout_s() const { return 0; }
  virtual Clock clock() const { return Clock::other; }
  /// False if it only repeats what others found, and so cannot disprove a wrong result.
  virtual bool runs_kernels() const { return true; }

  /// Makes this the trial of a problem. It throws `InputError` if the operation declines.
  virtual void prepare(Tunable const& tunable, Problem problem) = 0;

  /// Whether the candidate exists here for the problem whose workload is spelled so.
  virtual bool offers(std::string_view /*workload*/, int /*candidate*/) const { return true; }

  /// How many candidates a search should announce at once. It is 1 unless they must be compiled.
  virtual std::size_t batch_size() const { return 1; }
  /// Says that these candidates will be tried soon.
  virtual void announce(std::span<int const> /*candidates*/) {}
  /// Waits until a candidate is compiled, so that a search can tell that time from the time to measure it.
  virtual void await(int /*candidate*/) {}
};

}  // namespace jarnevon::tools
