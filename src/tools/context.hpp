#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/io/error.hpp>
#include <jarnevon/tune/detail/trial.hpp>

// A tool is a function from a request to a result. It prints nothing, and throws `InputError` for a bad file and
// `UsageError` for a bad request.
namespace jarnevon::tools {

using namespace detail;

/// A request that makes no sense, as opposed to a file that is bad. The commands exit with 2 for it.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What every tool works with.
struct Context {
  std::span<Tunable const> operations = {};               ///< The operations that this program has kernels for.
  std::function<void(std::string const&)> listener = {};  ///< Hears of progress, and of what was skipped or assumed.

  void notice(std::string const& text) const {
    if (listener) listener(text);
  }

  Platform const& platform() const {
    if (operations.empty()) throw UsageError{"this program was built without any operation"};
    return operations.front().platform;
  }

  /// Null if there is none of that name.
  Tunable const* find(std::string_view name) const {
    for (auto const& tunable : operations) {
      if (tunable.operation->name == name) return &tunable;
    }
    return nullptr;
  }

  std::vector<OperationInfo const*> known_operations() const {
    std::vector<OperationInfo const*> known;
    for (auto const& tunable : operations) known.push_back(tunable.operation);
    return known;
  }
};

}  // namespace jarnevon::tools
