#include "tools/tune/checked_race.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/row.hpp>
#include <jarnevon/tune/detail/blame.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/tune/budget.hpp"

namespace jarnevon::tools {

namespace {

class CheckedRace {
 public:
  CheckedRace(Trial& trial, RaceOptions const& options)
      : trial_(trial), options_(options), race_(options.incumbent), random_(options.seed) {}

  RaceResult run(std::span<int const> candidates) && {
    try {
      admit(candidates);
      if (!options_.first_look) find_winner();
    } catch (OutOfTime const&) {
      result_.finished = false;
    }
    std::erase_if(result_.timed, [&](Measurement const& result) { return !first_us_.contains(result.candidate); });
    result_.unblamed.insert(result_.unblamed.end(), blame_.held().begin(), blame_.held().end());
    return std::move(result_);
  }

 private:
  static constexpr int launch_budget = 32;  ///< For one candidate. Under 5% noise it resolves a gap of about 2%.
  static constexpr double shortest_sample_us = 40;  ///< Device events resolve about a microsecond.
  static constexpr double problem_budget_us = 2e6;
  static constexpr std::size_t most_probes = 3;  ///< So many others may fail before the machine counts as sick.

  void check_time() const {
    if (options_.out_of_time && options_.out_of_time()) throw OutOfTime{};
  }

  void check(int candidate, int times = 1) {
    for (; times > 0; --times) {
      if (auto const fault = trial_.verify(candidate); !fault.empty()) throw TrialFailure{RowStatus::wrong, fault};
    }
  }

  /// A time that is zero, negative or NaN is never kept. Work too short for the clock gets longer samples first.
  double time_us(int candidate, int launches) {
    for (int const factor : {1, 16, 256}) {
      launches_[candidate] += launches * factor;
      double const time = trial_.time_us(candidate, launches * factor);
      if (!(time > 0 && std::isfinite(time))) continue;
      spent_us_ += time * launches * factor;
      return time;
    }
    throw BackendError{"the clock gave no positive time"};
  }

  template <class Step>
  static std::optional<Measurement> failure_of(int candidate, Step const& step) {
    try {
      step();
      return std::nullopt;
    } catch (TrialFailure const& failure) {
      return Measurement{candidate, failure.status(), failure.what()};
    } catch (BackendError const& error) {
      return Measurement{candidate, row_status_of(error.what()), error.what()};
    }
  }

  /// Runs a step. A candidate that fails leaves the race, unless it is to be tried again.
  template <class Step>
  bool passes(int candidate, Step const& step) {
    auto const failure = failure_of(candidate, step);
    if (!failure) {
      for (auto const& proven : blame_.succeeded(candidate)) store(proven);
      return true;
    }
    auto const verdict = blame_.failed(*failure);
    if (verdict == Blame::Verdict::retry) {
      to_retry_.push_back(*failure);
      return false;
    }
    remove(candidate);
    if (verdict == Blame::Verdict::store) store(*failure);
    if (verdict == Blame::Verdict::forget) result_.unblamed.push_back(*failure);
    return false;
  }

  /// A check that launches nothing must not count as a sign that the machine works.
  bool passes_check(int candidate, int times = 1) {
    return !trial_.checks_results() || passes(candidate, [&] { check(candidate, times); });
  }

  void remove(int candidate) {
    race_.withdraw(candidate);
    first_us_.erase(candidate);
  }

  void store(Measurement const& failure) {
    result_.failed.push_back(failure);
    if (options_.save) options_.save(failure);
  }

  /// `launches` is at least the warm-up. A repeat after a failure has as many as came before that.
  bool qualify(int candidate, int launches = 0) {
    check_time();
    double time = 0;
    launches = std::max({launches, options_.warm_up_launches, 1});
    bool const passed = passes(candidate, [&] {
      check(candidate);
      time = time_us(candidate, launches);
      check(candidate);
    });
    if (!passed || first_us_.contains(candidate)) return passed;
    first_us_[candidate] = time;
    race_.enter(candidate);
    if (options_.warm_up_launches == 0) race_.record(candidate, time);
    if (options_.save) {
      options_.save(
          {candidate, RowStatus::ok, std::string{provisional_data}, time, 0, 0, static_cast<std::uint64_t>(launches)});
    }
    return true;
  }

  void admit(std::span<int const> candidates) {
    for (int const candidate : candidates) {
      if (auto const known = options_.provisional_us.find(candidate); known != options_.provisional_us.end()) {
        first_us_.insert(*known);
        race_.enter(candidate);
      } else {
        qualify(candidate);
      }
    }
    settle_failures();
    if (first_us_.empty() && result_.unblamed.empty() && blame_.held().empty()) qualify_a_reserve();
  }

  bool qualify_a_reserve() {
    while (reserves_used_ < std::min(options_.reserves.size(), most_probes)) {
      if (qualify(options_.reserves[reserves_used_++])) return true;
    }
    return false;
  }

  /// Launches other candidates until one succeeds, which settles the failures that are held.
  bool machine_works() {
    std::vector<int> others;
    for (auto const& entry : first_us_) {
      bool const is_suspect = std::ranges::count(to_retry_, entry.first, &Measurement::candidate) > 0;
      if (!is_suspect && others.size() < most_probes) others.push_back(entry.first);
    }
    auto const works = [&](int other) {
      return trial_.checks_results() ? passes_check(other) : passes(other, [&] { time_us(other, 1); });
    };
    return std::ranges::any_of(others, works) || qualify_a_reserve();
  }

  /// Gives each candidate that broke down its second try, unless the machine proves to be sick.
  void settle_failures() {
    for (std::size_t failed_probes = 0;;) {
      if (!blame_.held().empty() && failed_probes < most_probes && !machine_works()) ++failed_probes;
      if (to_retry_.empty()) return;
      auto const failure = to_retry_.front();
      to_retry_.pop_front();
      if (failed_probes == most_probes) {
        remove(failure.candidate);
        result_.unblamed.push_back(failure);
        continue;
      }
      trial_.restart();
      if (qualify(failure.candidate, launches_[failure.candidate]) && options_.recovered) options_.recovered(failure);
    }
  }

  void run_round(int launches) {
    auto order = race_.running();
    random_.shuffle(order);
    for (int const candidate : order) {
      check_time();
      auto const sample = [&] {
        if (!launches_.contains(candidate) && options_.warm_up_launches > 0)
          time_us(candidate, options_.warm_up_launches);
        race_.record(candidate, time_us(candidate, launches), launches);
      };
      // A candidate that recovers gets its sample after all.
      while (first_us_.contains(candidate) && !passes(candidate, sample)) settle_failures();
    }
  }

  void run_fixed_rounds(int launches) {
    int left = launches - (options_.warm_up_launches == 0 && options_.provisional_us.empty() ? 1 : 0);
    for (int rounds = std::min(left, 10); rounds > 0; --rounds) {
      run_round(left / rounds);
      left -= left / rounds;
    }
  }

  void run_adaptive_rounds() {
    // All candidates share one sample length, so that the cost of the events biases none.
    double fastest_us = shortest_sample_us;
    for (auto const& entry : first_us_) fastest_us = std::min(fastest_us, entry.second);
    int const launches = static_cast<int>(std::min(std::ceil(shortest_sample_us / fastest_us), 4.0));
    for (int round = 1; round <= launch_budget / launches && !first_us_.empty(); ++round) {
      run_round(launches);
      race_.drop_losers();
      bool const may_end = race_.running().size() == 1 || spent_us_ > problem_budget_us;
      if (may_end && std::cmp_greater_equal(round, Race::least_samples)) break;
    }
  }

  /// Checking the leader twice lets the second launch meet the workspace that the first has left.
  void find_winner() {
    if (options_.timed_launches) run_fixed_rounds(*options_.timed_launches);
    while (true) {
      if (!options_.timed_launches) run_adaptive_rounds();
      auto const results = race_.results();
      if (results.empty()) return;
      int const leader = results.front().candidate;
      if (passes_check(leader, 2)) return collect(results);
      settle_failures();
      race_.resume_all();
    }
  }

  /// The winner has had its last check. The others get theirs, as far as time allows.
  void collect(std::span<Measurement const> results) {
    result_.timed.push_back(results.front());
    for (auto const& result : results.subspan(1)) {
      check_time();
      int const candidate = result.candidate;
      while (first_us_.contains(candidate) && !passes_check(candidate)) settle_failures();
      result_.timed.push_back(result);
    }
  }

  Trial& trial_;
  RaceOptions const& options_;
  Race race_;
  Random random_;
  RaceResult result_;
  std::map<int, double> first_us_;  ///< For each candidate that has passed every check so far.
  std::map<int, int> launches_;
  Blame blame_;
  std::deque<Measurement> to_retry_;
  std::size_t reserves_used_ = 0;
  double spent_us_ = 0;
};

}  // namespace

RaceResult race(Trial& trial, std::span<int const> candidates, RaceOptions const& options) {
  return CheckedRace{trial, options}.run(candidates);
}

}  // namespace jarnevon::tools
