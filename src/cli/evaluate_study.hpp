#pragma once

#include <optional>
#include <vector>

#include <jarnevon/learn/detail/next_shapes.hpp>
#include <jarnevon/profile/profile.hpp>

#include "evaluate.hpp"

namespace jarnevon::cli {

/// What `evaluate` and `report` find out about one operation on one device.
struct Study {
  detail::Timings timings;
  std::optional<detail::Evaluation> evaluation = {};  ///< None if there is only one workload.
  std::vector<detail::Demand> demand = {};            ///< Most calls first.
};

/// A shape counts for the measured workload that serves it, which may be the one without its hints. Most calls first.
std::vector<detail::Demand> demand_for(detail::Timings const& timings, Profile const& profile);

/// There is at least one. `table` must outlive them.
std::vector<Study> make_studies(Context const& context, detail::Table const& table, StudyOptions const& options);

}  // namespace jarnevon::cli
