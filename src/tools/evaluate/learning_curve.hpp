#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "tools/fit/held_out.hpp"
#include "tools/fit/starting_points.hpp"

namespace jarnevon::detail {

struct CurvePoint {
  std::size_t shapes;
  double efficiency;
};

/// The efficiency on a fifth of the workloads, of classes that are fitted to ever more of the others. Each point is the
/// mean of up to `draws` such splits. With a starting point that has shapes of its own, the curve begins at none.
inline std::vector<CurvePoint> learning_curve(Timings const& timings, StartingPoint const* start, std::size_t draws) {
  auto const device = timings.operation->imported ? std::nullopt : find_device(timings.group.device);
  auto const most = timings.size() - std::max<std::size_t>(timings.size() / default_folds, 1);
  std::vector<std::size_t> sizes;
  for (std::size_t const size : {0, 2, 5, 10, 25, 50, 100, 200, 500}) {
    if (size < most && (size > 0 || (start != nullptr && !start->shapes.empty()))) sizes.push_back(size);
  }
  if (most > 0 || sizes.empty()) sizes.push_back(most);

  std::vector<CurvePoint> curve;
  for (auto const size : sizes) {
    double slowdown = 0;
    double tested = 0;
    for (std::size_t draw = 0; draw < (size < enough_workloads ? draws : 1); ++draw) {
      auto order = all_workloads(timings);
      Random{draw + 1}.shuffle(order);
      auto const training = Subset{order}.first(size);
      TrainedClasses const classes{timings, training, start};
      auto const overall = overall_order(timings, training);
      for (auto const workload : Subset{order}.subspan(most)) {
        auto ranked = classes.rank(timings.words(workload)).value_or(TrainedClasses::Verdict{}).order;
        auto const last_tier =
            device ? candidates_by_score(*timings.operation, {timings.call(workload), *device}) : overall;
        ranked.insert(ranked.end(), last_tier.begin(), last_tier.end());
        slowdown += slowdown_with(timings, workload, ranked);
        ++tested;
      }
    }
    curve.push_back({size, std::exp2(-slowdown / tested / octave)});
  }
  return curve;
}

}  // namespace jarnevon::detail
