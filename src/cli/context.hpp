#pragma once

#include <ostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/tune/detail/trial.hpp>
#include <jarnevon/tune/error.hpp>

// A command is a struct of its options. `declare` registers them with CLI11, and is a template so that only main.cpp
// includes that library. `run` returns the exit status.
namespace jarnevon::cli {

/// Exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Context {
  std::span<Tunable const> operations;
  std::ostream& out;  ///< Results.
  std::ostream& err;  ///< Progress and notices.

  detail::Platform const& platform() const { return operations.front().platform; }

  /// Null if there is none of that name.
  Tunable const* find(std::string_view name) const {
    for (auto const& tunable : operations) {
      if (tunable.operation->name == name) return &tunable;
    }
    return nullptr;
  }

  std::vector<detail::OperationInfo const*> known_operations() const {
    std::vector<detail::OperationInfo const*> known;
    for (auto const& tunable : operations) known.push_back(tunable.operation);
    return known;
  }

  void notice(std::string const& text) const { err << "jarnevon: " + text + "\n" << std::flush; }
};

}  // namespace jarnevon::cli
