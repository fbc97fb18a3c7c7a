#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <jarnevon/optimize/detail/cbc.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>
#include <jarnevon/optimize/detail/schedule/rivals.hpp>

/// A lower bound on a block's length. Give each mode a weight such that whatever can run at once weighs at most one.
/// Then the block lasts at least the sum of each job's load: its weight times its time. The critical path, the number
/// of streams, the device's share and the workspace are all such weightings.
namespace jarnevon::detail::planning {

/// Adds a row for each mode whose heaviest company makes it too heavy. Returns whether there was one.
inline bool forbid_heavy_company(milp::Program& loads, Rivals const& rivals, Weights const& weights,
                                 Deadline const& deadline) {
  constexpr double tolerance = 1e-6;
  std::size_t const rows = loads.rows.size();
  for (std::size_t job = 0; job < weights.size() && !deadline.passed(); ++job) {
    for (std::size_t m = 0; m < weights[job].size(); ++m) {
      Mode const& mode = rivals.modes[job][m];
      if (weights[job][m] == 0) continue;
      auto members = rivals.company(weights, job, mode).members;
      members.push_back({job, &mode, weights[job][m]});
      std::vector<milp::Term> terms;
      double weight = 0;
      for (auto const& member : members) {
        terms.push_back({static_cast<int>(member.job), rivals.modes[member.job].front().time / member.mode->time});
        weight += member.weight;
      }
      if (weight > 1 + tolerance) loads.require({}, terms, milp::Relation::at_most, 1);
    }
  }
  return loads.rows.size() > rows;
}

/// The best weights solve a linear program, the dual of scheduling with pre-emption. Its variables are the weights of
/// the jobs' fastest modes. It has a row for every set of modes that can run at once, added when found violated.
inline Weights find_weights(BlockProblem const& problem, Deadline const& deadline) {
  Rivals const rivals = rivals_of(problem);
  double total = 0;
  for (Job const& job : problem.jobs) total += job.fastest();
  milp::Program loads;
  for (Job const& job : problem.jobs) loads.add({.upper = 1, .cost = total > 0 ? -job.fastest() / total : 0});
  loads.start.resize(loads.variables.size());

  std::vector<double> values(loads.variables.size(), 1);
  auto const weigh = [&](std::size_t job, Mode const& mode) {
    return mode.time > 0 ? std::max(values[job], 0.0) * problem.jobs[job].fastest() / mode.time : 0;
  };
  Weights weights = rivals.weigh(weigh);
  int const most_rounds = std::clamp(1000 / (problem.size() + 1), 4, 40);
  for (int round = 0; round < most_rounds && forbid_heavy_company(loads, rivals, weights, deadline); ++round) {
    values = milp::solve(loads, {.seconds = deadline.left()}).values;
    weights = rivals.weigh(weigh);
  }
  // Neither the solver's tolerance nor an early stop may reach the bound.
  for (std::size_t job = 0; job < weights.size(); ++job) {
    std::fill(weights[job].begin(), weights[job].end(), 0);
    if (!deadline.passed()) rivals.strengthen(weights, job);
  }

  // In a block too large for the program to be solved, the streams or the share alone may say more.
  auto const total_load = [&](Weights const& of) {
    double load = 0;
    for (int job = 0; job < problem.size(); ++job) load += problem.jobs[job].fastest() * of[job].front();
    return load;
  };
  for (bool const by_share : {false, true}) {
    Weights plain = rivals.weigh([&](std::size_t job, Mode const& mode) {
      double load = never;
      for (Mode const& any : rivals.modes[job]) {
        load = std::min(load, any.time * (by_share ? any.share : 1.0 / problem.limits.streams));
      }
      return load > 0 ? load / mode.time : 0;
    });
    if (total_load(plain) > total_load(weights)) weights = std::move(plain);
  }
  return weights;
}

}  // namespace jarnevon::detail::planning
