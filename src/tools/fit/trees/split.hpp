#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/table/detail/classes/forest.hpp>

namespace jarnevon::detail {

/// Examples are padded to a multiple of this many candidates, which compilers add as one vector.
inline constexpr std::size_t candidate_step = 4;

/// Finds the threshold that best separates a node's examples. It tries an even grid on each feature, shifted at random,
/// so that successive trees cut in different places and their sum changes smoothly.
class Splitter {
 public:
  /// `features` has `feature_count` values for each example; deviations will have `width`.
  Splitter(std::span<std::uint32_t const> features, std::size_t feature_count, std::size_t width)
      : features_(features), feature_count_(feature_count), width_(width) {}

  bool goes_left(std::uint32_t row, Split split) const { return value(row, split.feature) <= split.threshold; }

  /// `deviations` are the errors of `rows` about their mean. There is no split if none explains any of them.
  std::optional<Split> best(std::span<std::uint32_t const> rows, std::span<std::int32_t const> deviations) {
    rounding_ = {};
    for (std::size_t at = 0; at < deviations.size(); at += width_) add(rounding_, deviations.subspan(at));
    Cut best;
    for (std::uint32_t feature = 0; feature < feature_count_; ++feature) {
      if (fill_bins(feature, rows, deviations)) improve(best, feature, rows.size());
    }
    return best.split;
  }

 private:
  static constexpr std::size_t max_cuts = 16;

  struct Cut {
    double gain = 0;
    std::optional<Split> split;
  };

  struct Bin {
    std::size_t count = 0;
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    std::array<std::int32_t, max_class_candidates> sums = {};
  };

  std::uint32_t value(std::uint32_t row, std::size_t feature) const {
    return features_[row * feature_count_ + feature];
  }

  /// False if the feature is the same in all rows.
  bool fill_bins(std::size_t feature, std::span<std::uint32_t const> rows, std::span<std::int32_t const> deviations) {
    std::uint32_t low = max_threshold;
    std::uint32_t high = 0;
    for (auto const row : rows) {
      low = std::min(low, value(row, feature));
      high = std::max(high, value(row, feature));
    }
    if (low >= high) return false;

    auto const cuts = std::min(max_cuts, rows.size() - 1);
    std::uint64_t const scale = (std::uint64_t{cuts} << 32) / (high - low) + 1;
    std::uint64_t const shift = scramble(++draws_) >> 32;
    for (auto& bin : bins_) bin.count = 0;
    for (auto const row : rows) {
      std::uint32_t const at = value(row, feature);
      auto& bin = bins_[std::min<std::size_t>(cuts, ((at - low) * scale + shift) >> 32)];
      if (bin.count++ == 0) {
        bin.low = bin.high = at;
        std::copy_n(deviations.begin(), width_, bin.sums.begin());
      } else {
        bin.low = std::min(bin.low, at);
        bin.high = std::max(bin.high, at);
        add(bin.sums, deviations);
      }
      deviations = deviations.subspan(width_);
    }
    return true;
  }

  void add(std::array<std::int32_t, max_class_candidates>& sums, std::span<std::int32_t const> values) const {
    for (std::size_t place = 0; place < width_; place += candidate_step) {
      std::array<std::int32_t, candidate_step> step{};
      for (std::size_t i = 0; i < candidate_step; ++i) step[i] = sums[place + i] + values[place + i];
      for (std::size_t i = 0; i < candidate_step; ++i) sums[place + i] = step[i];
    }
  }

  void improve(Cut& best, std::uint32_t feature, std::size_t count) const {
    std::array<std::int32_t, max_class_candidates> left{};
    std::size_t left_count = 0;
    std::uint32_t left_high = 0;
    for (auto const& bin : bins_) {
      if (bin.count == 0) continue;
      if (left_count != 0) {
        std::int64_t squares = 0;
        auto const share = static_cast<std::int64_t>((left_count << 16) / count);
        for (std::size_t place = 0; place < width_; ++place) {
          std::int64_t const sum = left[place] - ((rounding_[place] * share) >> 16);
          squares += sum * sum;
        }
        // The fall in squared error, but for a factor that all cuts share. One division rounds the same everywhere.
        double const gain = static_cast<double>(squares) / static_cast<double>(left_count * (count - left_count));
        std::uint32_t const middle = left_high + (bin.low - left_high) / 2;
        if (gain > best.gain) best = {gain, Split{feature, middle}};
      }
      add(left, bin.sums);
      left_count += bin.count;
      left_high = bin.high;
    }
  }

  std::span<std::uint32_t const> features_;
  std::size_t feature_count_;
  std::size_t width_;
  std::array<Bin, max_cuts + 1> bins_ = {};
  std::array<std::int32_t, max_class_candidates> rounding_ =
      {};  ///< The sum of all deviations, which whole numbers keep from zero.
  std::uint64_t draws_ = 0;
};

}  // namespace jarnevon::detail
