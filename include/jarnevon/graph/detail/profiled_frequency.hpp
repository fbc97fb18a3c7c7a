#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/profile/profile.hpp>
#include <jarnevon/tune/error.hpp>

namespace jarnevon::detail {

/// A profile counts calls by shape, not by place. Of each shape's calls, those that the frequencies of `blocks` do not
/// explain are put down to `block`, and the rarest shape decides.
inline double profiled_frequency(Profile const& profile, std::vector<GraphOperation> const& operations,
                                 std::vector<GraphBlock> const& blocks, GraphBlock const& block) {
  std::optional<double> frequency;
  for (OperationId const id : block.operations) {
    auto const usage = profile.shapes.find({operations[id].kind, operations[id].workload});
    if (usage == profile.shapes.end()) continue;
    auto const uses = [&](GraphBlock const& in) {
      return static_cast<double>(std::count_if(in.operations.begin(), in.operations.end(), [&](OperationId other) {
        return operations[other].kind == operations[id].kind && operations[other].workload == operations[id].workload;
      }));
    };
    auto calls = static_cast<double>(usage->second.calls);
    for (GraphBlock const& other : blocks) calls -= other.frequency * uses(other);
    double const most = std::max(calls, 0.0) / uses(block);
    frequency = std::min(frequency.value_or(most), most);
  }
  if (!frequency) {
    throw InputError("the profile has no operation of block " + in_quotes(block.name) + ": give its frequency");
  }
  return *frequency;
}

}  // namespace jarnevon::detail
