#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>

namespace jarnevon::detail::planning {

/// For each job, for each of its modes.
using Weights = std::vector<std::vector<double>>;

/// Jobs, some pairs of which never run at once.
struct Rivals {
  GraphLimits limits{};
  std::vector<std::vector<Mode>> modes{};
  std::vector<std::vector<bool>> apart{};

  struct Member {
    std::size_t job = 0;
    Mode const* mode = nullptr;
    double weight = 0;
  };

  /// Modes that can run at once.
  struct Company {
    std::vector<Member> members{};
    /// No company weighs more. It exceeds the members' sum only if there were too many to try.
    double weight = 0;
  };

  [[nodiscard]] bool may_overlap(std::size_t a, Mode const& of_a, std::size_t b, Mode const& of_b) const {
    return limits.streams > 1 && a != b && !apart[a][b] &&
           fits(limits, of_a.share + of_b.share, of_a.footprint + of_b.footprint);
  }

  template <class Weigh>
  [[nodiscard]] Weights weigh(Weigh const& weight) const {
    Weights weights(modes.size());
    for (std::size_t job = 0; job < modes.size(); ++job) {
      for (Mode const& mode : modes[job]) weights[job].push_back(weight(job, mode));
    }
    return weights;
  }

  /// The heaviest set of other jobs' modes that can run beside this one.
  [[nodiscard]] Company company(Weights const& weights, std::size_t job, Mode const& mode) const {
    Choice choice;
    for (std::size_t other = 0; other < modes.size(); ++other) {
      for (std::size_t m = 0; m < modes[other].size(); ++m) {
        if (weights[other][m] > 0 && may_overlap(job, mode, other, modes[other][m])) {
          choice.offered.push_back({other, &modes[other][m], weights[other][m]});
        }
      }
    }
    sort_by(choice.offered, [](Member a, Member b) { return a.weight > b.weight; });
    extend(choice, 0, mode, 0);
    return choice.best;
  }

  /// Gives a job the greatest load, weight times time, that the others leave it: the same in each of its modes.
  void strengthen(Weights& weights, std::size_t job) const {
    double load = never;
    for (std::size_t m = 0; m < modes[job].size(); ++m) {
      Mode const& mode = modes[job][m];
      load = std::min(load, mode.time * std::max(weights[job][m], 1 - company(weights, job, mode).weight));
    }
    for (std::size_t m = 0; m < modes[job].size(); ++m) weights[job][m] = load > 0 ? load / modes[job][m].time : 0;
  }

 private:
  struct Choice {
    std::vector<Member> offered{};
    std::vector<Member> taken{};
    Company best{};
    int tries_left = 500;
  };

  /// `used` has the share and footprint of all that is taken.
  void extend(Choice& choice, std::size_t first, Mode const& used, double weight) const {
    if (weight > choice.best.weight) choice.best = {choice.taken, weight};
    auto const places = static_cast<double>(limits.streams - 1 - std::ssize(choice.taken));
    for (std::size_t i = first; i < choice.offered.size(); ++i) {
      Member const next = choice.offered[i];
      double const hope = weight + (places * next.weight);
      if (hope <= choice.best.weight) return;
      if (--choice.tries_left < 0) {
        choice.best.weight = hope;
        return;
      }
      Mode const sum{.share = used.share + next.mode->share, .footprint = used.footprint + next.mode->footprint};
      auto const refuses = [&](Member const& taken) { return taken.job == next.job || apart[taken.job][next.job]; };
      if (!fits(limits, sum.share, sum.footprint) || std::any_of(choice.taken.begin(), choice.taken.end(), refuses)) {
        continue;
      }
      choice.taken.push_back(next);
      extend(choice, i + 1, sum, weight + next.weight);
      choice.taken.pop_back();
    }
  }
};

inline Rivals rivals_of(BlockProblem const& problem) {
  Rivals rivals{.limits = problem.limits};
  for (int a = 0; a < problem.size(); ++a) {
    rivals.modes.push_back(problem.jobs[a].modes);
    auto& apart = rivals.apart.emplace_back();
    for (int b = 0; b < problem.size(); ++b) apart.push_back(problem.jobs[a].after[b] || problem.jobs[b].after[a]);
  }
  return rivals;
}

}  // namespace jarnevon::detail::planning
