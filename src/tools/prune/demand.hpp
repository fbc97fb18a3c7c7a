#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <jarnevon/profile/detail/summarize.hpp>

#include "tools/prune/portfolio/request.hpp"
#include "tools/shapes/demand.hpp"
#include "tools/shapes/profiles.hpp"

namespace jarnevon::detail::portfolio {

/// A device whose workloads are called as `demand` says. The most called shapes, which make `hot` of all, are hot.
inline Target demanded_target(Timings timings, std::span<Demand const> demand, Percent hot) {
  std::vector<std::uint64_t> counts;
  for (auto const& shape : demand) counts.push_back(shape.calls);
  auto const threshold = summarize(std::move(counts), {&hot, 1}).front().threshold;

  auto const size = timings.size();
  Target target{std::move(timings), std::vector<double>(size), std::vector<bool>(size)};
  auto const& workloads = target.timings.workloads;
  auto const& operation = *target.timings.operation;
  for (auto const& shape : demand) {
    auto const at = std::ranges::lower_bound(workloads, shape.workload);
    if (at != workloads.end() && *at == shape.workload) {
      target.calls[at - workloads.begin()] = static_cast<double>(shape.calls);
      target.hot[at - workloads.begin()] = shape.calls >= threshold;
    } else if (auto words = tools::call_of(operation, shape.workload); words && !operation.imported) {
      target.unmeasured.push_back(*std::move(words));
    }
  }
  return target;
}

}  // namespace jarnevon::detail::portfolio
