#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/file/row_status.hpp>

namespace jarnevon::detail {

/// What the tuner found out about one candidate on one problem.
struct Measurement {
  int candidate = no_candidate;
  RowStatus status = RowStatus::ok;
  std::string note = {};  ///< Why it failed or was left out, or that its time is provisional.
  double time_us = 0;
  double spread_us = 0;
  double margin_us = 0;
  std::uint64_t runs = 0;
};

/// Decides from timed samples which candidates are still worth timing, and which one wins. It launches nothing itself.
///
/// Noise grows with the time measured, so the statistics are on logarithms, and all candidates share one noise level.
class Race {
 public:
  static constexpr std::size_t least_samples = 3;  ///< Before a close rival can be dropped.

  /// The `incumbent` is the table's present winner. It stays unless another candidate is clearly faster.
  explicit Race(int incumbent = no_candidate) : incumbent_(incumbent) {}

  void enter(int candidate) { runners_.try_emplace(candidate); }
  void withdraw(int candidate) { runners_.erase(candidate); }

  /// Adds a sample: the mean time of `launches` launches.
  void record(int candidate, double time_us, int launches = 1) {
    auto& runner = runners_[candidate];
    runner.logs.insert(std::upper_bound(runner.logs.begin(), runner.logs.end(), std::log(time_us)), std::log(time_us));
    runner.runs += static_cast<std::uint64_t>(launches);
  }

  std::size_t samples(int candidate) const { return runners_.at(candidate).logs.size(); }

  /// The candidates that have not been dropped.
  std::vector<int> running() const {
    std::vector<int> candidates;
    for (auto const& [candidate, runner] : runners_) {
      if (runner.running) candidates.push_back(candidate);
    }
    return candidates;
  }

  /// Stops timing the candidates that are unlikely to be 1% faster than the leader.
  void drop_losers() {
    Runner const* leader = nullptr;
    for (auto const& entry : runners_) {
      auto const& runner = entry.second;
      if (!runner.running || runner.logs.empty()) continue;
      if (leader == nullptr || runner.location() < leader->location()) leader = &runner;
    }
    auto const noise = pooled_noise();
    for (auto& [candidate, runner] : runners_) {
      // One sample can be an interrupt, so nothing is decided on one.
      if (!runner.running || &runner == leader || runner.logs.size() < 2) continue;
      bool const hopeless = runner.logs.front() > leader->location() + std::log(1.5);
      // Looking after every round gives chance many tries, so dropping the incumbent needs more evidence.
      bool const beaten = runner.logs.size() >= least_samples &&
                          (candidate == incumbent_ ? noise.separates(runner, *leader, 3.5)
                                                   : noise.separates(runner, *leader, 2, indifference));
      runner.running = !hopeless && !beaten;
    }
  }

  /// For when the leader was withdrawn: the others were dropped in comparison with it.
  void resume_all() {
    for (auto& entry : runners_) entry.second.running = true;
  }

  /// The candidates that have samples, in the order in which they serve.
  std::vector<Measurement> results() const {
    std::vector<Measurement> results;
    for (auto const& [candidate, runner] : runners_) {
      if (runner.logs.empty()) continue;
      double const time = std::exp(runner.location());
      double const spread = time * std::sqrt(runner.squared_deviations() / std::max(runner.freedom(), 1.0));
      results.push_back({.candidate = candidate, .time_us = time, .spread_us = spread, .runs = runner.runs});
    }
    sort_by_key(results, [](Measurement const& result) { return result.time_us; });
    auto const incumbent = std::find_if(results.begin(), results.end(),
                                        [&](Measurement const& result) { return result.candidate == incumbent_; });
    if (incumbent == results.end() || incumbent == results.begin()) return results;
    auto const& runner = runners_.at(incumbent_);
    if (runner.running && !pooled_noise().separates(runner, runners_.at(results.front().candidate), 2.4)) {
      incumbent->margin_us = incumbent->time_us - results.front().time_us * 0.999;
      std::rotate(results.begin(), incumbent, incumbent + 1);
    }
    return results;
  }

 private:
  static constexpr double indifference = 0.01;  ///< A gain below this is not worth more launches.

  struct Runner {
    std::vector<double> logs;  ///< Sorted.
    std::uint64_t runs = 0;
    bool running = true;

    /// The mean without the outer fifths, which an interrupt cannot move. Of two samples it is the faster.
    double location() const {
      if (logs.size() < least_samples) return logs.front();
      auto const cut = (std::ssize(logs) + 2) / 5;
      return std::accumulate(logs.begin() + cut, logs.end() - cut, 0.0) /
             static_cast<double>(std::ssize(logs) - 2 * cut);
    }
    double freedom() const { return std::max(static_cast<double>(logs.size()) - 1, 0.0); }
    double squared_deviations() const {
      double const mean = std::accumulate(logs.begin(), logs.end(), 0.0) / (freedom() + 1);
      return std::accumulate(logs.begin(), logs.end(), 0.0,
                             [&](double sum, double log) { return sum + (log - mean) * (log - mean); });
    }
  };

  struct Noise {
    double squares = 0;
    double freedom = 0;

    /// Whether `slower` is behind `faster` by more than `deviations` standard errors, after adding `handicap` to it.
    bool separates(Runner const& slower, Runner const& faster, double deviations, double handicap = 0) const {
      double const gap = slower.location() - faster.location() + handicap;
      if (freedom == 0) return gap > std::log(2.0);
      double const weights = 1 / (slower.freedom() + 1) + 1 / (faster.freedom() + 1);
      // Few samples give a poor estimate of the noise; this widens the bound as Student's t does.
      double const widening = 1 + (deviations * deviations + 1) / (4 * freedom);
      return gap > deviations * widening * std::sqrt(squares / freedom * weights);
    }
  };

  Noise pooled_noise() const {
    Noise noise;
    for (auto const& entry : runners_) {
      noise.squares += entry.second.squared_deviations();
      noise.freedom += entry.second.freedom();
    }
    return noise;
  }

  int incumbent_;
  std::map<int, Runner> runners_;
};

}  // namespace jarnevon::detail
