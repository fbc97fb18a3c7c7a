#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <jarnevon/table/detail/classes/model.hpp>

#include "tools/fit/trees/split.hpp"

namespace jarnevon::detail {

/// A leaf stores costs in steps of this many units of `Example::cost`.
inline constexpr std::int32_t cost_step = 16;

/// The weight of a measurement. A guess weighs less.
inline constexpr std::int32_t full_weight = 64;

/// What the trees learn from: a row for each example, and in `costs` and `weights` `width` columns.
struct Examples {
  std::size_t count = 0;
  std::size_t width = 0;
  std::vector<std::uint32_t> features = {};  ///< In feature units.
  std::vector<std::int32_t> costs = {};
  std::vector<std::int32_t> weights = {};
};

/// Gradient boosting in which a leaf holds a cost for every candidate. Each tree corrects a part of what the earlier
/// ones left wrong. All of it is integer arithmetic, so every machine grows the same trees.
class Booster {
 public:
  Booster(Examples const& examples, ClassModel& model)
      : examples_(examples),
        model_(model),
        width_(examples.width),
        predicted_(examples.costs.size()),
        errors_(examples.costs.size()),
        splitter_(examples.features, model.inputs().feature_count(), width_) {}

  void run() {
    std::vector<std::uint32_t> rows(examples_.count);
    std::iota(rows.begin(), rows.end(), 0U);
    fit_base_costs(rows);
    for (std::size_t tree = 0; tree < class_trees; ++tree) {
      rate_ = first_rate + rate_rise * static_cast<std::int64_t>(tree);
      update_errors();
      grow(tree, 0, rows, {});
    }
  }

 private:
  using Sums = std::array<std::int64_t, max_class_candidates>;

  /// How much of its correction the first tree applies, in percent, and how much more each later one does.
  static constexpr std::int64_t first_rate = 16;
  static constexpr std::int64_t rate_rise = 2;

  /// A node's estimate leans toward its parent's with the weight of six measurements.
  static constexpr std::int64_t parent_weight = std::int64_t{6} * full_weight;

  struct Totals {
    Sums errors = {};  ///< Weighted.
    Sums weights = {};
  };

  Totals total(std::span<std::uint32_t const> rows, std::vector<std::int32_t> const& values) const {
    Totals totals;
    for (auto const row : rows) {
      for (std::size_t place = 0, at = row * width_; place < width_; ++place, ++at) {
        totals.errors[place] += std::int64_t{examples_.weights[at]} * values[at];
        totals.weights[place] += examples_.weights[at];
      }
    }
    return totals;
  }

  /// A candidate starts at its mean cost. One that was seldom measured leans toward the worst candidate's.
  void fit_base_costs(std::span<std::uint32_t const> rows) {
    auto const totals = total(rows, examples_.costs);
    std::int64_t worst = 0;
    for (std::size_t place = 0; place < width_; ++place) {
      worst = std::max(worst, totals.errors[place] / (totals.weights[place] + 1));
    }
    for (std::size_t place = 0; place < model_.candidates.size(); ++place) {
      auto const cost =
          (totals.errors[place] + worst * full_weight) / (totals.weights[place] + full_weight) / cost_step;
      model_.candidates[place].base_cost = static_cast<std::int16_t>(cost);
      for (auto const row : rows) predicted_[row * width_ + place] = static_cast<std::int32_t>(cost * cost_step);
    }
  }

  /// Only the order of an example's candidates matters, so the error that they share is left out.
  void update_errors() {
    for (std::size_t first = 0; first < errors_.size(); first += width_) {
      std::int64_t sum = 0;
      std::int64_t weight = 0;
      for (auto at = first; at < first + width_; ++at) {
        errors_[at] = examples_.costs[at] - predicted_[at];
        sum += std::int64_t{examples_.weights[at]} * errors_[at];
        weight += examples_.weights[at];
      }
      auto const shared = static_cast<std::int32_t>(sum / std::max<std::int64_t>(weight, 1));
      for (auto at = first; at < first + width_; ++at) errors_[at] -= shared;
    }
  }

  void grow(std::size_t node, std::uint32_t level, std::span<std::uint32_t> rows, Sums estimate) {
    auto const totals = total(rows, errors_);
    std::array<std::int32_t, max_class_candidates> mean{};
    for (std::size_t place = 0; place < width_; ++place) {
      estimate[place] =
          (totals.errors[place] + parent_weight * estimate[place]) / (totals.weights[place] + parent_weight);
      mean[place] = static_cast<std::int32_t>(totals.errors[place] / std::max<std::int64_t>(totals.weights[place], 1));
    }
    std::optional<Split> split;
    if (level < max_class_depth) {
      deviations_.resize(rows.size() * width_);
      auto out = deviations_.begin();
      for (auto const row : rows) {
        for (std::size_t place = 0, at = row * width_; place < width_; ++place, ++at) {
          *out++ = (errors_[at] - mean[place]) * examples_.weights[at] / full_weight;
        }
      }
      split = splitter_.best(rows, deviations_);
    }
    if (!split) return add_leaf(node, rows, estimate);

    auto const left = model_.add_split(node, level, *split);
    auto const right =
        std::stable_partition(rows.begin(), rows.end(), [&](auto row) { return splitter_.goes_left(row, *split); });
    grow(left, level + 1, {rows.begin(), right}, estimate);
    grow(left + 1, level + 1, {right, rows.end()}, estimate);
  }

  void add_leaf(std::size_t node, std::span<std::uint32_t const> rows, Sums const& estimate) {
    auto const costs = model_.add_leaf(node);
    auto const least =
        *std::min_element(estimate.begin(), estimate.begin() + static_cast<std::ptrdiff_t>(costs.size()));
    for (std::size_t place = 0; place < costs.size(); ++place) {
      auto const steps = ((estimate[place] - least) * rate_ / 100 + cost_step / 2) / cost_step;
      costs[place] = static_cast<std::uint8_t>(std::min<std::int64_t>(steps, max_leaf_cost));
      for (auto const row : rows) predicted_[row * width_ + place] += costs[place] * cost_step;
    }
  }

  Examples const& examples_;
  ClassModel& model_;
  std::size_t width_;
  std::vector<std::int32_t> predicted_;
  std::vector<std::int32_t> errors_;
  std::vector<std::int32_t> deviations_;
  Splitter splitter_;
  std::int64_t rate_ = first_rate;
};

}  // namespace jarnevon::detail
