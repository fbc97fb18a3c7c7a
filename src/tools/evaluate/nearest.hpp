#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/classes/ranker.hpp>

#include "tools/fit/slowdowns.hpp"

namespace jarnevon::detail {

/// Squared distances between measured workloads: numbers by the logarithm of one more than their value, and another
/// symbol as one octave.
class Neighbours {
 public:
  explicit Neighbours(Timings const& timings) : fields_(timings.operation->fields) {
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      for (std::size_t i = 0; i < fields_.size(); ++i) {
        Word const word = timings.words(workload)[i];
        double const value = input_slot(*timings.operation, i).is_real ? real_of(word) : static_cast<double>(word);
        auto const magnitude = word == absent_word ? -octave : level_of(1 + std::abs(value)) - level_of(1);
        places_.push_back(fields_[i].kind == FieldKind::symbol ? word
                          : value < 0 && word != absent_word   ? -magnitude
                                                               : magnitude);
      }
    }
  }

  std::size_t dimensions() const { return fields_.size(); }
  std::int64_t place(std::size_t workload, std::size_t dimension) const {
    return places_[workload * dimensions() + dimension];
  }

  /// The part of the squared distance that two places on one dimension make.
  std::int64_t squared_gap(std::size_t dimension, std::int64_t here, std::int64_t there) const {
    std::int64_t const apart = fields_[dimension].kind != FieldKind::symbol ? here - there : here != there ? octave : 0;
    return apart * apart;
  }

 private:
  Fields fields_;
  std::vector<std::int64_t> places_;
};

/// Finds the nearest of some workloads, with a k-d tree. Of several that are equally near, it gives the first.
class NearestSearch {
 public:
  /// `known` must not be empty.
  NearestSearch(Neighbours const& neighbours, Subset known)
      : neighbours_(neighbours), known_(known.begin(), known.end()) {
    std::vector<std::size_t> positions(known.size());
    std::iota(positions.begin(), positions.end(), std::size_t{0});
    build(positions);
  }

  std::size_t nearest(std::size_t workload) const {
    Found best{std::numeric_limits<std::int64_t>::max(), 0};
    visit(0, workload, best);
    return known_[best.second];
  }

 private:
  using Found = std::pair<std::int64_t, std::size_t>;  ///< A squared distance, and a position in `known_`.

  /// The bounds of some workloads. A box that is a single point has no halves.
  struct Box {
    std::vector<std::int64_t> low;
    std::vector<std::int64_t> high;
    std::size_t first_position;
    std::vector<std::size_t> halves = {};
  };

  std::size_t build(std::span<std::size_t> positions) {
    Box box{{}, {}, *std::min_element(positions.begin(), positions.end())};
    std::size_t widest = 0;
    std::int64_t width = 0;
    auto const by = [&](std::size_t dimension) {
      return [=, this](std::size_t a, std::size_t b) {
        return neighbours_.place(known_[a], dimension) < neighbours_.place(known_[b], dimension);
      };
    };
    for (std::size_t dimension = 0; dimension < neighbours_.dimensions(); ++dimension) {
      auto const [low, high] = std::minmax_element(positions.begin(), positions.end(), by(dimension));
      box.low.push_back(neighbours_.place(known_[*low], dimension));
      box.high.push_back(neighbours_.place(known_[*high], dimension));
      auto const gap = neighbours_.squared_gap(dimension, box.low.back(), box.high.back());
      if (gap > width) std::tie(width, widest) = std::pair{gap, dimension};
    }
    auto const index = boxes_.size();
    boxes_.push_back(std::move(box));
    if (width == 0) return index;
    auto const half = positions.size() / 2;
    std::nth_element(positions.begin(), positions.begin() + static_cast<std::ptrdiff_t>(half), positions.end(),
                     by(widest));
    std::vector const halves{build(positions.first(half)), build(positions.subspan(half))};
    boxes_[index].halves = halves;
    return index;
  }

  /// Nothing in the box comes before this.
  Found bound(std::size_t index, std::size_t workload) const {
    auto const& box = boxes_[index];
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < box.low.size(); ++i) {
      auto const here = neighbours_.place(workload, i);
      sum += neighbours_.squared_gap(i, here, std::clamp(here, box.low[i], box.high[i]));
    }
    return {sum, box.first_position};
  }

  void visit(std::size_t index, std::size_t workload, Found& best) const {
    auto const& halves = boxes_[index].halves;
    if (halves.empty()) {
      best = std::min(best, bound(index, workload));
      return;
    }
    std::array const bounds{bound(halves[0], workload), bound(halves[1], workload)};
    std::size_t const nearer = bounds[1] < bounds[0] ? 1 : 0;
    for (auto const side : {nearer, 1 - nearer}) {
      if (bounds[side] < best) visit(halves[side], workload, best);
    }
  }

  Neighbours const& neighbours_;
  std::vector<std::size_t> known_;
  std::vector<Box> boxes_;
};

/// What copying a workload's results gives: the candidates that have a time there.
inline std::vector<int> fastest_first(Timings const& timings, std::size_t workload) {
  auto entries = timings.entries[workload];
  sort_by_key(entries, [](auto const& entry) { return entry.time_us; });
  std::vector<int> order;
  for (auto const& entry : entries) {
    if (Timings::is_time(entry.time_us)) order.push_back(entry.candidate);
  }
  return order;
}

}  // namespace jarnevon::detail
