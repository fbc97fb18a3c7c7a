#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <jarnevon/table/detail/row.hpp>
#include <jarnevon/tune/detail/trial.hpp>
#include <jarnevon/tune/error.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon::detail {

/// A candidate did not come back in time. Any other `BackendError` counts as a crash.
class TimedOut : public BackendError {
 public:
  using BackendError::BackendError;
};

struct RaceOptions {
  int warm_up_launches = 1;
  std::optional<int> timed_launches = {};  ///< For every candidate. Without it, each gets as many as the outcome needs.
  int incumbent = no_candidate;            ///< The table's present winner.
  std::uint64_t seed = 1;
};

struct Measurement {
  int candidate = no_candidate;
  RowStatus status = RowStatus::ok;
  std::string fault = {};
  double time_us = 0;
  double spread_us = 0;
  double margin_us = 0;
  std::uint64_t runs = 0;
};

/// Finds the fastest correct candidate for one problem with few launches.
///
/// Each round times every runner once, in a new order, so that drift in clocks and temperature hits all alike. Noise
/// scales with time, so the statistics are on logarithms, and one noise level is pooled over all runners.
class Race {
 public:
  Race(Trial& trial, RaceOptions const& options) : trial_(trial), options_(options), random_(options.seed) {}

  /// The measurements in the order in which they serve.
  std::vector<Measurement> run(std::span<int const> candidates) && {
    for (int const candidate : candidates) verify(runners_.emplace_back(Runner{{candidate}}));
    warm_up();
    if (options_.timed_launches) {
      run_fixed(*options_.timed_launches);
    } else {
      run_adaptive();
    }
    return results();
  }

 private:
  struct Runner {
    Measurement result;
    bool running = true;
    double warm_up_us = 0;
    std::vector<double> logs = {};

    bool ok() const { return result.status == RowStatus::ok; }

    /// The mean without the outer fifths, which an interrupt cannot move.
    double location() const {
      if (logs.empty()) return std::log(warm_up_us);
      auto sorted = logs;
      std::sort(sorted.begin(), sorted.end());
      auto const cut = static_cast<std::ptrdiff_t>((sorted.size() + 2) / 5);
      return std::accumulate(sorted.begin() + cut, sorted.end() - cut, 0.0) /
             static_cast<double>(std::ssize(sorted) - 2 * cut);
    }
    double squared_deviations() const {
      double const mean =
          std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(std::max<std::size_t>(logs.size(), 1));
      return std::accumulate(logs.begin(), logs.end(), 0.0,
                             [&](double sum, double log) { return sum + (log - mean) * (log - mean); });
    }
  };

  static constexpr int min_rounds = 3;
  static constexpr int launch_budget = 32;          ///< For one runner. Under 5% noise it resolves a gap of about 2%.
  static constexpr double shortest_sample_us = 40;  ///< Device events resolve about a microsecond.
  static constexpr double problem_budget_us = 2e6;
  static constexpr double indifference = 0.01;  ///< A gain below this is not worth more launches.

  template <class Step>
  static void guarded(Runner& runner, Step const& step) {
    auto const fail = [&](RowStatus status, char const* fault) {
      runner.result = Measurement{runner.result.candidate, status, fault};
    };
    try {
      step();
    } catch (TimedOut const& error) {
      fail(RowStatus::timed_out, error.what());
    } catch (BackendError const& error) {
      fail(RowStatus::crashed, error.what());
    }
    runner.running &= runner.ok();
  }

  void verify(Runner& runner) {
    guarded(runner, [&] {
      runner.result.fault = trial_.verify(runner.result.candidate);
      if (!runner.result.fault.empty()) runner.result.status = RowStatus::wrong;
    });
  }

  /// A time that is zero, negative or NaN is never kept. Work too short for the clock gets longer samples first.
  double time_us(Runner& runner, int launches) {
    for (int const factor : {1, 16, 256}) {
      double const time = trial_.time_us(runner.result.candidate, launches * factor);
      if (!(time > 0 && std::isfinite(time))) continue;
      spent_us_ += time * launches * factor;
      return time;
    }
    throw BackendError{"the clock gave no positive time"};
  }

  std::vector<Runner*> running() {
    std::vector<Runner*> found;
    for (auto& runner : runners_) {
      if (runner.running) found.push_back(&runner);
    }
    return found;
  }

  void warm_up() {
    for (auto* const runner : options_.warm_up_launches > 0 ? running() : std::vector<Runner*>{}) {
      guarded(*runner, [&] { runner->warm_up_us = time_us(*runner, options_.warm_up_launches); });
    }
  }

  void run_round(int launches) {
    auto order = running();
    random_.shuffle(order);
    for (auto* const runner : order) {
      guarded(*runner, [&] {
        runner->logs.push_back(std::log(time_us(*runner, launches)));
        runner->result.runs += static_cast<std::uint64_t>(launches);
      });
    }
  }

  void run_fixed(int launches) {
    for (int rounds = std::min(launches, 10); rounds > 0; --rounds) {
      run_round(launches / rounds);
      launches -= launches / rounds;
    }
  }

  void run_adaptive() {
    if (running().empty()) return;
    // All runners share one sample length, so that the cost of the events biases none.
    double const fastest_us = options_.warm_up_launches > 0 ? std::exp(leader()->location()) : shortest_sample_us;
    int const launches = static_cast<int>(std::clamp(std::ceil(shortest_sample_us / fastest_us), 1.0, 4.0));
    for (int round = 1; round <= launch_budget / launches && !running().empty(); ++round) {
      run_round(launches);
      drop_losers(round);
      if (round >= min_rounds && (running().size() == 1 || spent_us_ > problem_budget_us)) break;
    }
  }

  Runner* leader() {
    auto const all = running();
    return *std::min_element(all.begin(), all.end(),
                             [](Runner const* a, Runner const* b) { return a->location() < b->location(); });
  }

  /// Whether `slower` is behind `faster` by more than `deviations` standard errors, even when given `handicap`.
  bool is_behind(Runner const& slower, Runner const& faster, double deviations, double handicap = 0) const {
    double squares = 0;
    double freedom = 0;
    for (auto const& runner : runners_) {
      squares += runner.squared_deviations();
      freedom += std::max(static_cast<double>(runner.logs.size()) - 1, 0.0);
    }
    double const gap = slower.location() - faster.location() + handicap;
    if (freedom == 0) return gap > std::log(2.0);
    double const weights = 1 / static_cast<double>(slower.logs.size()) + 1 / static_cast<double>(faster.logs.size());
    // Few samples give a poor estimate of the noise; this widens the bound as Student's t does.
    double const widening = 1 + (deviations * deviations + 1) / (4 * freedom);
    return gap > deviations * widening * std::sqrt(squares / freedom * weights);
  }

  void drop_losers(int round) {
    if (running().empty()) return;
    Runner const& best = *leader();
    for (auto* const runner : running()) {
      if (runner == &best) continue;
      // One sample can be an interrupt, so the warm-up must agree.
      bool const hopeless = runner->location() > best.location() + std::log(1.5) &&
                            (round > 1 || runner->warm_up_us > 1.5 * std::exp(best.location()));
      // Looking after every round gives chance many tries, so a race with the incumbent needs more evidence.
      bool const with_incumbent = runner->result.candidate == options_.incumbent;
      bool const beaten = round >= min_rounds &&
                          (with_incumbent ? is_behind(*runner, best, 3.5) : is_behind(*runner, best, 2, indifference));
      if (hopeless || beaten) runner->running = false;
    }
  }

  std::vector<Measurement> results() {
    std::stable_sort(runners_.begin(), runners_.end(), [](Runner const& a, Runner const& b) {
      return a.ok() != b.ok() ? a.ok() : a.ok() && a.location() < b.location();
    });
    std::vector<Measurement> measurements;
    for (auto& runner : runners_) {
      auto& result = measurements.emplace_back(runner.result);
      if (!runner.ok()) continue;
      result.time_us = std::exp(runner.location());
      result.spread_us = result.time_us * std::sqrt(runner.squared_deviations() /
                                                    std::max(static_cast<double>(runner.logs.size()) - 1, 1.0));
      bool const stays = result.candidate == options_.incumbent && measurements.size() > 1 && runner.running &&
                         !is_behind(runner, runners_.front(), 2.4);
      if (!stays) continue;
      result.margin_us = result.time_us - measurements.front().time_us * 0.999;
      std::rotate(measurements.begin(), measurements.end() - 1, measurements.end());
    }
    return measurements;
  }

  Trial& trial_;
  RaceOptions options_;
  Random random_;
  std::vector<Runner> runners_;
  double spent_us_ = 0;
};

inline std::vector<Measurement> race(Trial& trial, std::span<int const> candidates, RaceOptions const& options = {}) {
  return Race{trial, options}.run(candidates);
}

}  // namespace jarnevon::detail
