#pragma once

#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

namespace jarnevon::detail {

/// Orders candidates by the geometric mean of their times over many workloads. Where a candidate has no time, it is
/// charged a little more than the workload's slowest.
class OverallOrder {
 public:
  explicit OverallOrder(std::size_t candidates) : gains_(candidates) {}

  void add(int candidate, double time, double slowest) { gains_[candidate] += std::log(slowest / time) + 1e-9; }

  bool has_time(int candidate) const { return gains_[candidate] != 0; }

  /// Best first. Of equals, the one whose `id_of(candidate)` sorts first.
  template <class IdOf>
  std::vector<int> order(IdOf const& id_of) const {
    std::vector<int> order(gains_.size());
    std::iota(order.begin(), order.end(), 0);
    sort_by(order, [&](int a, int b) { return gains_[a] != gains_[b] ? gains_[a] > gains_[b] : id_of(a) < id_of(b); });
    return order;
  }

 private:
  std::vector<double> gains_;
};

}  // namespace jarnevon::detail
