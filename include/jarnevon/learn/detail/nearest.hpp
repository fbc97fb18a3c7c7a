#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

#include <jarnevon/learn/detail/slowdowns.hpp>
#include <jarnevon/table/detail/class_ranker.hpp>

namespace jarnevon::detail {

/// Squared distances between measured workloads: numbers by the logarithm of one more than their value, and another
/// symbol as one octave.
class Neighbours {
 public:
  explicit Neighbours(Timings const& timings) : timings_(timings), fields_(timings.operation->fields) {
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

  std::int64_t distance(std::size_t from, std::size_t to) const {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      auto const here = places_[from * fields_.size() + i];
      auto const there = places_[to * fields_.size() + i];
      std::int64_t const apart = fields_[i].kind != FieldKind::symbol ? here - there : here != there ? octave : 0;
      sum += apart * apart;
    }
    return sum;
  }

  /// What copying the nearest of `known` gives: its candidates, fastest first.
  std::vector<int> order_from(Subset known, std::size_t workload) const {
    auto const times = timings_.times(nearest(known, workload));
    std::vector<int> order;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (Timings::is_time(times[i])) order.push_back(static_cast<int>(i));
    }
    std::ranges::stable_sort(order, {}, [&](int candidate) { return times[candidate]; });
    return order;
  }

  /// `known` must not be empty.
  std::size_t nearest(Subset known, std::size_t workload) const {
    auto least = std::numeric_limits<std::int64_t>::max();
    std::size_t found = 0;
    for (auto const other : known) {
      if (auto const apart = distance(workload, other); apart < least) std::tie(least, found) = std::pair{apart, other};
    }
    return found;
  }

 private:
  Timings const& timings_;
  Fields fields_;
  std::vector<std::int64_t> places_;
};

}  // namespace jarnevon::detail
