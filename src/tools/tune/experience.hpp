#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include <jarnevon/tune/detail/race.hpp>

#include "tools/fit/slowdowns.hpp"
#include "tools/shapes/shape_picker.hpp"

namespace jarnevon::tools {

/// What is known of an operation when the search of a shape begins: this device's other shapes, and other tables.
class Experience {
 public:
  Experience(Timings own, std::vector<Timings> elsewhere) : own_(std::move(own)), elsewhere_(std::move(elsewhere)) {}

  void add(Words workload, std::span<Measurement const> evaluated) {
    std::vector<Timings::Entry> entries;
    for (auto const& found : evaluated)
      entries.push_back({found.candidate, has_time(found.status) ? found.time_us : Timings::failed});
    if (std::ranges::none_of(entries, Timings::is_time, &Timings::Entry::time_us)) return;
    own_.workloads.emplace_back();
    own_.keys.insert(own_.keys.end(), workload.begin(), workload.end());
    own_.entries.push_back(std::move(entries));
  }

  /// The nearest shape of each other table, and the nearest few of this device.
  std::vector<std::vector<Measurement>> lessons_for(Words workload) const {
    std::vector<std::vector<Measurement>> lessons;
    auto const add_nearest = [&](Timings const& timings, std::size_t count, double least_distance) {
      std::vector<std::pair<double, std::size_t>> others;
      for (std::size_t other = 0; other < timings.size(); ++other) {
        double const distance = shape_distance(timings.operation->fields, workload, timings.words(other));
        if (distance >= least_distance) others.emplace_back(distance, other);
      }
      count = std::min(count, others.size());
      std::ranges::partial_sort(others, others.begin() + static_cast<std::ptrdiff_t>(count));
      for (auto const& other : std::span{others}.first(count)) {
        auto& lesson = lessons.emplace_back();
        for (auto const& [candidate, time] : timings.entries[other.second]) {
          lesson.push_back({.candidate = candidate,
                            .status = Timings::is_time(time) ? RowStatus::ok : RowStatus::crashed,
                            .time_us = time});
        }
      }
    };
    for (auto const& timings : elsewhere_) add_nearest(timings, 1, 0);
    add_nearest(own_, 3, 1e-12);
    return lessons;
  }

  /// The candidates that won on some shape of this device, most wins first.
  std::vector<int> winners() const {
    std::map<int, int> wins;
    for (std::size_t workload = 0; workload < own_.size(); ++workload) ++wins[own_.winner(workload)];
    std::vector<int> order;
    for (auto const& entry : wins) order.push_back(entry.first);
    std::ranges::stable_sort(order, {}, [&](int candidate) { return -wins[candidate]; });
    return order;
  }

 private:
  Timings own_;
  std::vector<Timings> elsewhere_;
};

}  // namespace jarnevon::tools
