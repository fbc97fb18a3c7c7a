#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <jarnevon/profile/profile.hpp>

#include "tools/context.hpp"
#include "tools/fit/timings.hpp"

namespace jarnevon::detail {

/// How often a profile saw one workload of an operation.
struct Demand {
  std::string workload;
  std::uint64_t calls = 0;
};

inline double total_calls(std::span<Demand const> demand) {
  double total = 0;
  for (auto const& shape : demand) total += static_cast<double>(shape.calls);
  return total;
}

}  // namespace jarnevon::detail

namespace jarnevon::tools {

/// The shapes of one operation in the profile from `path`, without the columns that are none of its fields. Names that
/// `import` took from two files need not agree, so an imported operation also takes a profile's only one.
Profile profile_for(Context const& context, Profile const& whole, std::string const& path,
                    OperationInfo const& operation, bool is_only);

/// A shape counts for the measured workload whose rows would serve it, such as the one without its hints. The result
/// has the most calls first.
std::vector<Demand> demand_for(Timings const& timings, Profile const& profile);

}  // namespace jarnevon::tools
