#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <jarnevon/tune/random.hpp>

#include "tools/fit/trees/boosting.hpp"

namespace jarnevon::detail {

/// Extremely randomised trees: each split is the best of one random cut in each of some features, and the trees are
/// averaged. They get much out of few examples, but are too large for look-up. All arithmetic is in integers.
class ExtraTrees {
 public:
  ExtraTrees(Examples const& examples, std::size_t trees) : width_(examples.width), trees_(trees), nodes_(trees) {
    std::vector<std::uint32_t> rows(examples.count);
    std::iota(rows.begin(), rows.end(), 0U);
    for (std::size_t tree = 0; tree < trees; ++tree) grow(examples, tree, rows, std::vector<std::int32_t>(width_));
  }

  std::vector<std::int32_t> predict(std::span<std::uint32_t const> features) const {
    std::vector<std::int32_t> sums(width_);
    for (std::size_t tree = 0; tree < trees_; ++tree) {
      auto const* node = &nodes_[tree];
      while (node->left != 0)
        node = &nodes_[node->left + (features[node->split.feature] > node->split.threshold ? 1 : 0)];
      for (std::size_t place = 0; place < width_; ++place) sums[place] += leaves_[node->costs + place];
    }
    for (auto& sum : sums) sum /= static_cast<std::int32_t>(trees_);
    return sums;
  }

 private:
  struct Branch {
    Split split = {};
    std::size_t left = 0;  ///< 0 for a leaf. The right child follows it.
    std::size_t costs = 0;
  };

  static std::uint32_t feature(Examples const& examples, std::uint32_t row, std::size_t index) {
    return examples.features[row * (examples.features.size() / examples.count) + index];
  }

  void grow(Examples const& examples, std::size_t node, std::span<std::uint32_t> rows, std::vector<std::int32_t> mean) {
    // Where a candidate was not measured, the parent's estimate stands in.
    constexpr std::int64_t parent_weight = 2;
    for (std::size_t place = 0; place < width_; ++place) {
      std::int64_t sum = parent_weight * mean[place];
      std::int64_t weight = parent_weight;
      for (auto const row : rows) {
        sum += std::int64_t{examples.weights[row * width_ + place]} * examples.costs[row * width_ + place];
        weight += examples.weights[row * width_ + place];
      }
      mean[place] = static_cast<std::int32_t>(sum / weight);
    }
    auto const split = rows.size() > 1 + examples.count / 256 ? draw_split(examples, rows, mean) : std::nullopt;
    if (!split) {
      nodes_[node].costs = leaves_.size();
      leaves_.insert(leaves_.end(), mean.begin(), mean.end());
      return;
    }
    auto const left = nodes_.size();
    nodes_[node] = {*split, left};
    nodes_.resize(left + 2);
    auto const right = std::stable_partition(
        rows.begin(), rows.end(), [&](auto row) { return feature(examples, row, split->feature) <= split->threshold; });
    grow(examples, left, {rows.begin(), right}, mean);
    grow(examples, left + 1, {right, rows.end()}, mean);
  }

  std::optional<Split> draw_split(Examples const& examples, std::span<std::uint32_t const> rows,
                                  std::vector<std::int32_t> const& mean) {
    std::vector<std::int32_t> deviations;
    for (auto const row : rows) {
      for (std::size_t place = 0, at = row * width_; place < width_; ++place, ++at) {
        deviations.push_back((examples.costs[at] - mean[place]) * examples.weights[at] / full_weight);
      }
    }
    std::vector<std::int64_t> total(width_);
    for (std::size_t at = 0; at < deviations.size(); ++at) total[at % width_] += deviations[at];

    std::vector<std::uint32_t> order(examples.features.size() / examples.count);
    std::iota(order.begin(), order.end(), 0U);
    random_.shuffle(order);
    auto tries = 1 + order.size() * 20 / 100;
    std::optional<Split> best;
    double best_gain = -1;
    std::vector<std::int64_t> left(width_);
    for (auto const index : order) {
      std::uint32_t low = max_threshold;
      std::uint32_t high = 0;
      for (auto const row : rows) {
        low = std::min(low, feature(examples, row, index));
        high = std::max(high, feature(examples, row, index));
      }
      if (low >= high) continue;
      Split const split{index, static_cast<std::uint32_t>(random_.integer(low, high - 1))};
      std::fill(left.begin(), left.end(), 0);
      std::int64_t count = 0;
      for (std::size_t at = 0; at < rows.size(); ++at) {
        if (feature(examples, rows[at], index) > split.threshold) continue;
        ++count;
        for (std::size_t place = 0; place < width_; ++place) left[place] += deviations[at * width_ + place];
      }
      std::int64_t squares = 0;
      for (std::size_t place = 0; place < width_; ++place) {
        auto const excess = left[place] - total[place] * count / std::ssize(rows);
        squares += excess * excess;
      }
      double const gain = static_cast<double>(squares) / static_cast<double>(count * (std::ssize(rows) - count));
      if (gain > best_gain) std::tie(best, best_gain) = std::tuple{split, gain};
      if (--tries == 0) break;
    }
    return best;
  }

  std::size_t width_;
  std::size_t trees_;
  std::vector<Branch> nodes_;  ///< The roots come first.
  std::vector<std::int32_t> leaves_;
  Random random_;
};

}  // namespace jarnevon::detail
