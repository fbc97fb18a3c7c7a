#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/context.hpp"
#include "tools/prune/portfolio/result.hpp"

namespace jarnevon::tools {

/// docs/pruning.md describes each setting under the name of its flag.
struct PruneRequest {
  std::optional<std::size_t> keep = {};
  std::optional<std::uint64_t> bytes = {};
  std::optional<double> efficiency = {};
  std::string profile = {};
  std::optional<portfolio::Objective> objective = {};  ///< By default time with a profile, and otherwise geomean.
  double floor = 0;
  double hot = 99;
  std::vector<std::string> required = {};
  std::string operation = {};
  std::vector<std::string> devices = {};
  std::vector<std::string> objects = {};
  std::vector<std::string> kernel_rules = {};
  double time_limit_s = 30;
  double gap_percent = 0;
  bool one_operation = false;  ///< Refuse to go through several in turn.
  std::function<void(std::string const&)> take_lp =
      {};  ///< Gets the integer program as an LP file, before it is solved.
};

/// One operation's problem, and its answer.
struct Pruned {
  portfolio::Request problem;
  portfolio::Portfolio answer;
};

/// Finds the best few candidates of each operation. `table` must outlive the result.
std::vector<Pruned> prune(Context const& context, Table const& table, PruneRequest const& request);

/// `table` with only the rows of the kept candidates, and with new classes.
Table keep_only(Context const& context, Table table, std::span<Pruned const> pruned);

}  // namespace jarnevon::tools
