#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "tools/fit/additive_times.hpp"
#include "tools/fit/inputs.hpp"
#include "tools/fit/slowdowns.hpp"
#include "tools/fit/trees/extra_trees.hpp"

namespace jarnevon::detail {

/// What is believed before anything is measured: the scorer's opinion, or other GPUs' measurements.
struct StartingPoint {
  static constexpr std::int32_t unknown = -1;

  std::string name;
  /// The cost of each of the operation's candidates for a workload, or `unknown`.
  std::function<std::vector<std::int32_t>(Words)> costs;
  std::vector<std::vector<Word>> shapes = {};  ///< Where it was measured. A scorer has none, and holds everywhere.
};

/// The costs of some candidates on any workload: a starting point and `AdditiveTimes`, corrected by extra trees for
/// what they got wrong on the measured workloads. The classes learn from this where measurements are few.
class SmoothModel {
 public:
  SmoothModel(Timings const& timings, Subset workloads, std::vector<int> candidates, StartingPoint const* start,
              std::size_t trees = 64)
      : timings_(timings),
        candidates_(std::move(candidates)),
        start_(start),
        sees_alignment_(workloads.size() >= 64 || !timings.operation->imported) {
    if (workloads.empty()) return;
    std::vector<Observed> observations;
    for (auto const workload : workloads) observations.push_back(observe(*timings.operation, timings.words(workload)));
    inputs_.emplace(*timings.operation, observations);
    Examples examples{workloads.size(), candidates_.size()};
    std::vector<std::int32_t> believed;
    for (std::size_t at = 0; at < workloads.size(); ++at) {
      inputs_->append_smooth_features(observations[at], sees_alignment_, examples.features);
      append_measured(timings, workloads[at], candidates_, examples);
      for (auto const cost : starting_costs(timings.words(workloads[at]))) believed.push_back(cost);
    }
    if (start != nullptr) subtract(believed, examples);

    std::vector<std::vector<double>> terms;
    for (auto const& observed : observations) terms.push_back(AdditiveTimes::terms_of(inputs_->sizes(observed)));
    additive_.emplace(timings, workloads, candidates_, terms);
    for (std::size_t at = 0; at < workloads.size(); ++at) {
      auto place = at * examples.width;
      for (auto const cost : additive_costs(observations[at])) examples.costs[place++] -= cost;
    }
    // Among few workloads, a gap is all that is known of where a candidate cannot run.
    for (auto& weight : examples.weights) weight = std::max(weight, full_weight / 2);
    corrections_.emplace(examples, trees);
  }

  std::vector<int> const& candidates() const { return candidates_; }

  /// Appends a cost and a weight for each candidate.
  static void append_measured(Timings const& timings, std::size_t workload, std::span<int const> candidates,
                              Examples& examples) {
    // A gap is a faint sign of a poor candidate, and a clear one in a table that kept only the winners.
    auto const measured = timings.measured(workload);
    auto const gap_weight = static_cast<std::int32_t>(std::max<std::size_t>(2, full_weight / (measured * measured)));
    double const best = timings.best(workload);
    for (int const candidate : candidates) {
      double const time = timings.time(workload, candidate);
      examples.costs.push_back(cost_of(slowdown_of(time, best)));
      examples.weights.push_back(time == Timings::gap ? gap_weight : full_weight);
    }
  }

  /// For each candidate. The cheapest costs 0.
  std::vector<std::int32_t> costs(Words workload) const {
    std::vector<std::int32_t> costs(candidates_.size());
    auto const believed = starting_costs(workload);
    if (corrections_) {
      auto const observed = observe(*timings_.operation, workload);
      std::vector<std::uint32_t> features;
      inputs_->append_smooth_features(observed, sees_alignment_, features);
      costs = corrections_->predict(features);
      auto const additive = additive_costs(observed);
      for (std::size_t place = 0; place < costs.size(); ++place)
        costs[place] = (costs[place] + additive[place]) * correction_percent_ / 100;
    }
    for (std::size_t place = 0; place < costs.size(); ++place) costs[place] += believed[place] * trust_percent_ / 100;
    auto const least = *std::min_element(costs.begin(), costs.end());
    for (auto& cost : costs) cost = std::min(cost - least, cost_of(worst_slowdown));
    return costs;
  }

  /// The candidates, cheapest first.
  std::vector<int> rank(Words workload) const {
    auto const predicted = costs(workload);
    std::vector<int> order(candidates_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return predicted[a] < predicted[b]; });
    for (auto& place : order) place = candidates_[place];
    return order;
  }

 private:
  std::vector<std::int32_t> starting_costs(Words workload) const {
    std::vector<std::int32_t> costs(candidates_.size());
    if (start_ == nullptr) return costs;
    auto const all = start_->costs(workload);
    for (std::size_t place = 0; place < costs.size(); ++place) {
      auto const cost = all[candidates_[place]];
      costs[place] = cost == StartingPoint::unknown ? cost_of(assumed_slowdown) : cost;
    }
    return costs;
  }

  /// The additive model counts for a little under half, and for less the more the starting point is trusted.
  std::vector<std::int32_t> additive_costs(Words observed) const {
    auto costs = additive_->costs(AdditiveTimes::terms_of(inputs_->sizes(observed)));
    for (auto& cost : costs) cost = cost * 45 * (100 - trust_percent_) / 10'000;
    return costs;
  }

  /// Leaves what the starting point does not explain. It is trusted as far as its costs rise and fall with the measured
  /// ones from workload to workload, so a useless one drops out.
  void subtract(std::vector<std::int32_t> const& believed, Examples& examples) {
    auto const width = examples.width;
    auto const centred = [&](std::vector<std::int32_t> values) {
      for (std::size_t first = 0; first < values.size(); first += width) {
        auto const row = std::span{values}.subspan(first, width);
        auto const mean = std::accumulate(row.begin(), row.end(), 0) / static_cast<std::int32_t>(width);
        for (auto& value : row) value -= mean;
      }
      std::vector<std::int64_t> sums(width);
      for (std::size_t at = 0; at < values.size(); ++at) sums[at % width] += values[at];
      for (std::size_t at = 0; at < values.size(); ++at)
        values[at] -= static_cast<std::int32_t>(sums[at % width] / static_cast<std::int64_t>(examples.count));
      return values;
    };
    auto const x = centred(believed);
    auto const y = centred(examples.costs);
    // As if a few workloads had agreed with it already.
    std::int64_t together = 10 * std::int64_t{500 * 500} * static_cast<std::int64_t>(width);
    std::int64_t alone = together;
    for (std::size_t at = 0; at < x.size(); ++at) {
      if (examples.weights[at] != full_weight) continue;
      together += std::int64_t{x[at]} * y[at];
      alone += std::int64_t{x[at]} * x[at];
    }
    trust_percent_ = static_cast<std::int32_t>(std::clamp<std::int64_t>(100 * together / alone, 0, 100));
    // A few corrections are mostly noise, so a trusted starting point outweighs them, unless its choices were poor.
    std::int64_t lost = 0;
    for (std::size_t first = 0; first < believed.size(); first += width) {
      auto const row = std::span{believed}.subspan(first, width);
      lost += examples.costs[first + static_cast<std::size_t>(std::ranges::min_element(row) - row.begin())];
    }
    constexpr std::int64_t most_workloads_of_trust = 24;
    auto const count = static_cast<std::int64_t>(examples.count);
    auto const poor = cost_of(octave / 3) * count;
    auto const trust = most_workloads_of_trust * trust_percent_ * std::max<std::int64_t>(poor - lost, 0) / poor;
    correction_percent_ = static_cast<std::int32_t>(10'000 * count / (100 * count + trust));
    for (std::size_t at = 0; at < x.size(); ++at) examples.costs[at] -= believed[at] * trust_percent_ / 100;
  }

  Timings const& timings_;
  std::vector<int> candidates_;
  StartingPoint const* start_;
  bool sees_alignment_;  ///< Among few arbitrary shapes it explains things by chance. The tuner picks its shapes to
                         ///< show it.
  std::int32_t trust_percent_ = start_ != nullptr ? 100 : 0;
  std::int32_t correction_percent_ = 100;
  std::optional<Inputs> inputs_;
  std::optional<AdditiveTimes> additive_;
  std::optional<ExtraTrees> corrections_;
};

}  // namespace jarnevon::detail
