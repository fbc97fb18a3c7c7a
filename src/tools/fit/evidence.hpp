#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "tools/fit/held_out.hpp"

// What a class decision says in its defence. A class is the smallest part of the first tree around a workload that
// holds enough tested workloads to speak of.
namespace jarnevon::detail {

inline constexpr std::int64_t least_class_size = 10;

struct ClassTally {
  std::int64_t workloads = 0;
  std::int64_t tested = 0;
  std::int64_t slowdown = 0;

  ClassTally operator+(ClassTally const& other) const {
    return {workloads + other.workloads, tested + other.tested, slowdown + other.slowdown};
  }

  ClassEvidence evidence() const {
    auto const count = std::min<std::int64_t>(workloads, std::numeric_limits<std::uint16_t>::max());
    if (tested == 0) return {static_cast<std::uint16_t>(count), 0};
    // A search through `level_of` stands in for exp2, which differs between libraries.
    std::uint16_t permille = 1000;
    while (permille > 1 && (level_of(1000) - level_of(permille)) * tested < slowdown) --permille;
    return {static_cast<std::uint16_t>(count), permille};
  }
};

/// For each node of the first tree, the workloads under it, and how trees fitted without them fared on them.
inline std::vector<ClassTally> tally_classes(Timings const& timings, TrainedClasses const& classes,
                                             Slowdowns const& held_out) {
  auto const& nodes = classes.model().nodes;
  std::vector<ClassTally> tallies(nodes.size());
  for (std::size_t workload = 0; workload < timings.size(); ++workload) {
    auto& tally = tallies[classes.rank(timings.words(workload))->first_leaf];
    tally = tally + ClassTally{1, held_out[workload] ? 1 : 0, held_out[workload].value_or(0)};
  }
  for (auto at = nodes.size(); at-- != 0;) {  // Children come after their parents.
    if (!is_leaf(nodes[at])) tallies[at] = tallies[left_child_of(nodes[at])] + tallies[left_child_of(nodes[at]) + 1];
  }
  return tallies;
}

inline void add_evidence(ClassModel& model, std::vector<ClassTally> const& tallies, std::size_t at = 0,
                         std::size_t owner = 0) {
  if (tallies[at].tested >= least_class_size) owner = at;
  if (is_leaf(model.nodes[at])) return model.set_evidence(at, tallies[owner].evidence());
  add_evidence(model, tallies, left_child_of(model.nodes[at]), owner);
  add_evidence(model, tallies, left_child_of(model.nodes[at]) + 1, owner);
}

/// There must be a workload, or a starting point that has some.
inline ClassModel fit_classes(Timings const& timings, StartingPoint const* start, Slowdowns const& held_out) {
  TrainedClasses const classes{timings, all_workloads(timings), start};
  auto model = classes.model();
  add_evidence(model, tally_classes(timings, classes, held_out));
  return model;
}

}  // namespace jarnevon::detail
