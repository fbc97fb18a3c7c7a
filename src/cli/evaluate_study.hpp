#pragma once

#include <optional>
#include <vector>

#include <jarnevon/learn/next_shapes.hpp>

#include "evaluate.hpp"

namespace jarnevon::cli {

/// What `evaluate` and `report` find out about one operation on one device.
struct Study {
  detail::Timings timings;
  std::optional<detail::Evaluation> evaluation = {};  ///< None if there is only one workload.
  std::vector<detail::Demand> demand = {};            ///< Most calls first.
};

/// There is at least one. `table` must outlive them.
std::vector<Study> make_studies(Context const& context, detail::Table const& table, StudyOptions const& options);

}  // namespace jarnevon::cli
