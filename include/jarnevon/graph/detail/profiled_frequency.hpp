#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/profile/detail/shape.hpp>
#include <jarnevon/profile/profile.hpp>

namespace jarnevon::detail {

using ShapeCalls = std::map<Profile::Shape, double>;

/// The profile's calls, with each shape spelled as the graph's operations of its kind spell theirs.
inline ShapeCalls calls_by_shape(Profile const& profile, std::vector<GraphOperation> const& operations) {
  std::map<std::string_view, Fields> fields_of;
  for (auto const& operation : operations) {
    if (!operation.fields.empty()) fields_of.emplace(operation.kind, operation.fields);
  }
  ShapeCalls calls;
  for (auto const& [shape, usage] : profile.shapes) {
    auto spelled_shape = shape;
    if (auto const fields = fields_of.find(shape.operation); fields != fields_of.end()) {
      auto const words = parse_shape(fields->second, shape.workload);
      if (words) spelled_shape.workload = format_workload(fields->second, *words);
    }
    calls[spelled_shape] += static_cast<double>(usage.calls);
  }
  return calls;
}

/// A profile cannot tell which block made a call. Of each shape's calls, those that the frequencies of `blocks` do not
/// explain are put down to `block`, and the rarest shape decides.
inline double profiled_frequency(ShapeCalls const& profile, std::vector<GraphOperation> const& operations,
                                 std::vector<GraphBlock> const& blocks, GraphBlock const& block) {
  std::optional<double> frequency;
  for (OperationId const id : block.operations) {
    auto const usage = profile.find({operations[id].kind, operations[id].workload});
    if (usage == profile.end()) continue;
    auto const uses = [&](GraphBlock const& in) {
      return static_cast<double>(std::count_if(in.operations.begin(), in.operations.end(), [&](OperationId other) {
        return operations[other].kind == operations[id].kind && operations[other].workload == operations[id].workload;
      }));
    };
    double calls = usage->second;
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
