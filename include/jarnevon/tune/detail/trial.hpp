#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <jarnevon/backend/detail/handle_kinds.hpp>
#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/table/detail/file/row_status.hpp>

// What the tuner and the commands know of a kernel and its backend. Nothing here needs a GPU compiler.
namespace jarnevon::detail {

/// One workload, and the file that holds its data if it is not generated.
struct Problem {
  std::vector<Word> words = {};
  std::string file = {};
  std::string spelling = {};  ///< Of an imported workload, whose names the words hold only as hashes.
};

/// What one launch does, for rates. 0 is unknown.
struct Work {
  double bytes = 0;
  double flops = 0;
};

/// Something that `run` prints beside the time.
struct Figure {
  std::string name;
  double value = 0;
};

/// A cache that does not evict its oldest line first keeps part of what is only twice its size.
constexpr std::size_t bytes_beyond_caches(Device const& gpu) {
  return std::max(std::size_t{512} << 20, 4 * (static_cast<std::size_t>(gpu.last_level_kib) << 10));
}

struct TrialOptions {
  /// Copies of the buffers fill at least this, and successive launches cycle through them. Without a value it
  /// is `bytes_beyond_caches`.
  std::optional<std::size_t> rotating_bytes = 0;
  bool captured = false;  ///< Verify under stream capture.
  Timing timing = Timing::queue;
  /// Hears how many launches are about to start, and 0 once they have ended. A timeout covers only that stretch.
  std::function<void(int launches)> watch = {};
  /// For a search: the operation with points of its search space as further candidates, and where their code is.
  OperationInfo const* widened = nullptr;
  std::string kernel_folder = {};
};

/// A launch gave no result, for a reason other than a crash. Any other `BackendError` counts as one.
class TrialFailure : public BackendError {
 public:
  TrialFailure(RowStatus status, std::string const& message) : BackendError(message), status_(status) {}
  RowStatus status() const { return status_; }

 private:
  RowStatus status_;
};

/// A problem whose inputs are on the device. A backend failure throws `BackendError`.
class Trial {
 public:
  Trial() = default;
  Trial(Trial const&) = delete;
  Trial& operator=(Trial const&) = delete;
  virtual ~Trial() = default;

  /// Runs a candidate once, and says what is wrong with its result; empty if nothing is.
  virtual std::string verify(int candidate) = 0;

  /// False if `verify` only pretends, so that times are stored as `unchecked`.
  virtual bool checks_results() const { return true; }

  /// The mean over `launches` launches.
  virtual double time_us(int candidate, int launches) = 0;

  /// Forgets whatever earlier launches may have left behind, if the trial has the means.
  virtual void restart() {}

  virtual Work work() { return {}; }
  virtual std::vector<Figure> figures(int /*candidate*/) { return {}; }
};

/// How a tuner compiles a configuration of a search space. The CMake function that makes the tuner provides it.
struct KernelRecipe {
  std::string_view type_name = {};     ///< The operation's, in C++. Empty if it cannot be searched.
  std::string_view command_file = {};  ///< Holds the command that compiled a source which includes the operation.
};

/// The function that launches a point of a search space, and the file that holds it, are both called this.
inline std::string kernel_symbol(SearchSpace const& space, Words point) {
  std::vector<Word> kernel{point.begin(), point.end()};
  for (std::size_t axis = 0; axis < kernel.size(); ++axis)
    kernel[axis] = space.axes[axis].at_runtime ? 0 : kernel[axis];
  return "jarnevon_kernel_" + std::to_string(hash_text(space.spell(kernel).view()));
}

/// The backend that a tuner was compiled for.
struct Platform {
  bool is_gpu;
  int (*device_count)();
  Result<Device> (*device)(int index);
  Status (*use_device)(int index);
  std::string (*toolchain)();
  DeviceIdentity (*identify)(int index);
};

}  // namespace jarnevon::detail

namespace jarnevon {

/// An operation with the means to run it: what a tuner takes. Make one with `tunable`; its members are for the library.
struct Tunable {
  detail::OperationInfo const* operation = nullptr;
  detail::Platform platform = {};
  std::function<std::unique_ptr<detail::Trial>(detail::Problem const&, Device const&, detail::TrialOptions const&)>
      prepare = {};
  /// Completes a problem's workload from its file. Empty if the operation reads no files.
  std::function<void(detail::Problem&)> describe_file = {};
  detail::KernelRecipe recipe = {};
  bool is_declared = false;  ///< It has `buffers` and `launch`.
};

}  // namespace jarnevon
