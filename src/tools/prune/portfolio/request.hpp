#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/fit/timings.hpp"

/// Which of an operation's candidates to ship. This file is all that the model and its checker share.
namespace jarnevon::detail::portfolio {

enum class Objective : std::uint8_t {
  geomean,  ///< The geometric mean over calls of best time / chosen time.
  time,     ///< The sum over calls of best times / the sum of chosen times.
};

/// One device that the set must serve.
struct Target {
  Timings timings;
  std::vector<double> calls = {};                  ///< For each workload.
  std::vector<bool> hot = {};                      ///< For each workload: whether the floor applies.
  std::vector<std::vector<Word>> unmeasured = {};  ///< Other calls that must keep a candidate.
};

/// Without a profile, every workload is hot and called once.
inline Target uniform_target(Timings timings) {
  auto const size = timings.size();
  return {std::move(timings), std::vector<double>(size, 1), std::vector<bool>(size, true)};
}

/// A piece of code, which is shipped once if any of its users is kept.
struct Kernel {
  std::string name;
  std::uint64_t bytes = 0;
  std::vector<std::string> users = {};
};

struct Budget {
  std::optional<std::size_t> keep = {};
  std::optional<std::uint64_t> bytes = {};
};

struct Request {
  std::vector<Target> targets = {};  ///< Of one operation. Some workload has calls.
  Objective objective = Objective::geomean;
  Budget budget = {};
  std::optional<double> efficiency = {};   ///< Asks for the fewest candidates that reach it.
  double floor = 0;                        ///< The least efficiency of any hot workload.
  std::vector<std::string> required = {};  ///< Kept beside the operation's general candidates.
  std::vector<Kernel> kernels = {};
};

}  // namespace jarnevon::detail::portfolio
