#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tools/fit/additive_times.hpp"
#include "tools/fit/inputs.hpp"
#include "tools/fit/starting_point.hpp"
#include "tools/fit/trees/tree.hpp"
#include "tools/fit/trust.hpp"

namespace jarnevon::detail {

/// The costs of some candidates on any workload: a starting point and `AdditiveTimes`, corrected by the mean of many
/// extremely randomised trees. That gets much out of few measurements, but is too large for look-up, so the classes
/// learn from it.
class SmoothModel {
 public:
  /// `start` and the operation must outlive it. There must be a workload.
  SmoothModel(Timings const& timings, Subset workloads, std::vector<int> candidates,
              StartingPoint const* start = nullptr)
      : operation_(timings.operation),
        candidates_(std::move(candidates)),
        start_(start),
        observations_(observe_all(timings, workloads)),
        inputs_(*operation_, observations_),
        additive_(timings, workloads, candidates_, all_terms()) {
    std::vector<MeasuredCosts> measured;
    CostRows believed;
    for (auto const workload : workloads) {
      measured.emplace_back(timings, workload, candidates_);
      believed.push_back(starting_costs(timings.words(workload)));
    }
    if (start != nullptr) trust_ = trust_in(believed, measured);
    grow_trees(unexplained(believed, measured));
  }

  std::span<int const> candidates() const { return candidates_; }

  /// For each candidate. The cheapest costs 0.
  std::vector<float> costs(Words workload) const {
    auto const observed = observe(*operation_, workload);
    auto const corrections = predict_errors(observed);
    auto const additive = additive_costs(observed);
    auto costs = starting_costs(workload);
    for (std::size_t place = 0; place < costs.size(); ++place) {
      costs[place] =
          trust_.start * costs[place] + trust_.corrections * (additive[place] + number_at(corrections.data(), place));
    }
    float const least = std::ranges::min(costs);
    float const worst = cost_of(worst_slowdown);
    for (auto& cost : costs) cost = std::min(cost - least, worst);
    return costs;
  }

 private:
  static std::vector<Observed> observe_all(Timings const& timings, Subset workloads) {
    std::vector<Observed> observations;
    for (auto const workload : workloads) observations.push_back(observe(*timings.operation, timings.words(workload)));
    return observations;
  }

  std::vector<std::vector<double>> all_terms() const {
    std::vector<std::vector<double>> terms;
    for (auto const& observed : observations_) terms.push_back(AdditiveTimes::terms_of(inputs_.sizes(observed)));
    return terms;
  }

  std::vector<float> starting_costs(Words workload) const {
    return start_ != nullptr ? start_->costs(workload, candidates_) : std::vector<float>(candidates_.size());
  }

  /// The additive model is crude, so it counts for half, and for nothing beside a trusted starting point.
  std::vector<float> additive_costs(Words observed) const {
    auto costs = additive_.costs(AdditiveTimes::terms_of(inputs_.sizes(observed)));
    for (auto& cost : costs) cost *= 0.5F * (1 - trust_.start);
    return costs;
  }

  /// What the starting point and the additive model leave to the trees. A gap is no reason to doubt the former.
  Examples unexplained(CostRows const& believed, std::span<MeasuredCosts const> measured) const {
    Examples examples{candidates_.size()};
    for (std::size_t row = 0; row < measured.size(); ++row) {
      auto errors = measured[row].costs;
      auto const additive = additive_costs(observations_[row]);
      for (std::size_t place = 0; place < errors.size(); ++place) {
        bool const is_gap = measured[row].weights[place] < 1;
        errors[place] -= trust_.start * (is_gap ? errors[place] : believed[row][place]) + additive[place];
      }
      examples.add(inputs_.smooth_features(observations_[row]), errors, measured[row].weights);
    }
    return examples;
  }

  void grow_trees(Examples examples) {
    constexpr TreeSettings settings{.depth = 32, .cuts = 1, .sampled_rows = 256, .parent_weight = 0.3F};
    mean_errors_ = examples.mean_errors();
    for (std::size_t row = 0; row < examples.size(); ++row) examples.subtract(row, mean_errors_.data());
    // Many workloads smooth each other, so fewer trees do.
    auto const count = std::clamp<std::size_t>(6400 / examples.size(), 24, 96);
    Random random;
    while (trees_.size() < count) trees_.push_back(grow_tree(examples, settings, random));
  }

  Blocks predict_errors(Words observed) const {
    auto const features = inputs_.smooth_features(observed);
    Blocks sums(mean_errors_.size());
    for (auto const& tree : trees_) {
      auto const* const leaf = tree.predict(features.data());
      for (std::size_t block = 0; block < sums.size(); ++block) sums[block] += leaf[block];
    }
    for (std::size_t block = 0; block < sums.size(); ++block)
      sums[block] = mean_errors_[block] + sums[block] / static_cast<float>(trees_.size());
    return sums;
  }

  OperationInfo const* operation_;
  std::vector<int> candidates_;
  StartingPoint const* start_;
  std::vector<Observed> observations_;
  Inputs inputs_;
  AdditiveTimes additive_;
  Trust trust_;
  Blocks mean_errors_;
  std::vector<Tree> trees_;
};

}  // namespace jarnevon::detail
