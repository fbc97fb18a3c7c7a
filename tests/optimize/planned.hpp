#pragma once

#include <jarnevon/graph/plan.hpp>

namespace test {

/// `schedule(graph).plan`, for sources that a GPU compiler builds and that need not compile the planner again.
jarnevon::Plan planned(jarnevon::Graph const& graph);

}  // namespace test
