#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "tools/prune/portfolio/bound.hpp"
#include "tools/prune/portfolio/search.hpp"

namespace jarnevon::detail::portfolio {

/// The best that at most `keep` candidates were found to reach, and what none can pass.
struct CurvePoint {
  std::size_t keep = 0;
  double efficiency = 0;
  double bound = 1;
};

/// A point for each count up to `most` at which local search meets the constraints. It ends early once nothing is lost,
/// or at the deadline. It needs no solver.
inline std::vector<CurvePoint> efficiency_curve(Model const& model, std::size_t most, Deadline const& deadline) {
  constexpr int kicks = 8;
  constexpr int patience = 10;
  std::vector<CurvePoint> curve;
  Set set = model.required;
  for (auto keep = std::max<std::size_t>(set.size(), 1); keep <= most && !deadline.passed(); ++keep) {
    set = search(model, {keep}, set, kicks, deadline);
    double const loss = model.loss(set);
    if (loss >= model.penalty) continue;
    auto const bound = lagrangian_bound(model, {keep}, set, patience, deadline);
    curve.push_back({keep, model.efficiency_at(loss), model.efficiency_at(std::min(bound.loss, loss))});
    if (loss == 0) break;
  }
  return curve;
}

}  // namespace jarnevon::detail::portfolio
