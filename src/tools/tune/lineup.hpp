#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/tune/detail/race.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// Who races on one problem. A row serves every call with its key, so the race must hold whatever such a call could
/// use.
struct Lineup {
  Problem problem;                   ///< Its fields outside the key are set to admit as many candidates as possible.
  std::vector<int> candidates = {};  ///< In the scorers' order.
  std::vector<Measurement> left_out = {};  ///< Each note says what would admit the candidate.
  std::vector<std::string> widened = {};   ///< The fields that were changed, as NAME=VALUE.
};

/// `given` is the workload as the user spelled it. The fields that it names keep their values.
Lineup line_up(OperationInfo const& operation, Problem const& problem, std::string_view given, Device const& device,
               std::size_t max_workspace_bytes);

}  // namespace jarnevon::tools
