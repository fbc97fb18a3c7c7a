#include "tools/tune/checked_race.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/row.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon::tools {

namespace {

class CheckedRace {
 public:
  CheckedRace(Trial& trial, RaceOptions const& options)
      : trial_(trial), options_(options), race_(options.incumbent), random_(options.seed) {}

  RaceResult run(std::span<int const> candidates) && {
    if (!admit(candidates) || options_.first_look) return std::move(result_);
    while (run_rounds()) {
      if (race_.results().empty()) break;
      // Checking the winner twice lets the second launch meet the workspace that the first has left.
      int const winner = race_.results().front().candidate;
      if (passes(winner, [&] { check(winner, 2); })) {
        collect_results();
        break;
      }
      judge_suspects();
      race_.resume_all();
    }
    return std::move(result_);
  }

 private:
  static constexpr int launch_budget = 32;  ///< For one candidate. Under 5% noise it resolves a gap of about 2%.
  static constexpr double shortest_sample_us = 40;  ///< Device events resolve about a microsecond.
  static constexpr double problem_budget_us = 2e6;
  static constexpr std::size_t most_witnesses = 3;

  bool has_time_left() { return result_.finished &= !options_.out_of_time || !options_.out_of_time(); }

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
      return Measurement{candidate, RowStatus::crashed, error.what()};
    }
  }

  /// Runs a step, and files its failure if it has one.
  template <class Step>
  bool passes(int candidate, Step const& step) {
    auto const failure = failure_of(candidate, step);
    if (!failure) return true;
    if (is_missing_code(failure->note) || failure->status == RowStatus::left_out) {
      excuse(*failure);
    } else if (is_breakdown(failure->status)) {
      suspects_.push_back(*failure);
    } else {
      convict(*failure);
    }
    return false;
  }

  void remove(int candidate) {
    race_.withdraw(candidate);
    first_us_.erase(candidate);
  }
  void excuse(Measurement const& failure) {
    remove(failure.candidate);
    result_.excused.push_back(failure);
  }
  void convict(Measurement const& failure) {
    remove(failure.candidate);
    result_.failed.push_back(failure);
    if (options_.save) options_.save(failure);
  }

  /// `launches` is at least the warm-up. A repeat after a failure has as many as came before that.
  bool qualify(int candidate, int launches = 0) {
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

  bool admit(std::span<int const> candidates) {
    for (int const candidate : candidates) {
      if (auto const known = options_.provisional_us.find(candidate); known != options_.provisional_us.end()) {
        first_us_.insert(*known);
        race_.enter(candidate);
      } else if (has_time_left()) {
        qualify(candidate);
      }
    }
    if (result_.finished) judge_suspects();
    if (result_.finished && first_us_.empty() && result_.excused.empty()) qualify_a_reserve();
    return result_.finished;
  }

  bool qualify_a_reserve() {
    while (reserves_used_ < std::min(options_.reserves.size(), most_witnesses)) {
      if (qualify(options_.reserves[reserves_used_++])) return true;
    }
    return false;
  }

  bool another_succeeds(int suspect) {
    std::vector<int> witnesses;
    for (auto const& entry : first_us_) {
      if (entry.first != suspect && witnesses.size() < most_witnesses) witnesses.push_back(entry.first);
    }
    for (int const witness : witnesses) {
      auto const failure = failure_of(witness, [&] { check(witness); });
      if (!failure) return true;
      if (failure->status == RowStatus::wrong) convict(*failure);
    }
    return qualify_a_reserve();
  }

  void judge_suspects() {
    bool machine_is_sick = false;
    while (!suspects_.empty()) {
      auto const failure = suspects_.front();
      suspects_.erase(suspects_.begin());
      int const candidate = failure.candidate;
      if (!machine_is_sick && retried_.insert(candidate).second) {
        trial_.restart();
        bool const passed = qualify(candidate, launches_[candidate]);
        if (passed && options_.recovered) options_.recovered(failure);
        // If it broke down again, it is the last suspect now, and is judged next.
        if (!suspects_.empty() && suspects_.back().candidate == candidate) {
          std::rotate(suspects_.begin(), suspects_.end() - 1, suspects_.end());
        }
        continue;
      }
      machine_is_sick = machine_is_sick || !another_succeeds(candidate);
      machine_is_sick ? excuse(failure) : convict(failure);
    }
  }

  bool run_round(int launches) {
    auto order = race_.running();
    random_.shuffle(order);
    for (int const candidate : order) {
      if (!has_time_left()) return false;
      if (!first_us_.contains(candidate)) continue;
      auto const sample = [&] {
        if (!launches_.contains(candidate) && options_.warm_up_launches > 0)
          time_us(candidate, options_.warm_up_launches);
        race_.record(candidate, time_us(candidate, launches), launches);
      };
      // A candidate that recovers gets its sample after all.
      while (first_us_.contains(candidate) && !passes(candidate, sample)) judge_suspects();
    }
    return true;
  }

  /// False if time ran out.
  bool run_rounds() {
    if (options_.timed_launches) {
      int left = *options_.timed_launches - (options_.warm_up_launches == 0 && options_.provisional_us.empty() ? 1 : 0);
      for (int rounds = std::exchange(has_run_, true) ? 0 : std::min(left, 10); rounds > 0; --rounds) {
        if (!run_round(left / rounds)) return false;
        left -= left / rounds;
      }
      return true;
    }
    // All candidates share one sample length, so that the cost of the events biases none.
    double fastest_us = shortest_sample_us;
    for (auto const& entry : first_us_) fastest_us = std::min(fastest_us, entry.second);
    int const launches = static_cast<int>(std::min(std::ceil(shortest_sample_us / fastest_us), 4.0));
    for (int round = 1; round <= launch_budget / launches && !first_us_.empty(); ++round) {
      if (!run_round(launches)) return false;
      race_.drop_losers();
      bool const may_end = race_.running().size() == 1 || spent_us_ > problem_budget_us;
      if (may_end && std::cmp_greater_equal(round, Race::least_samples)) break;
    }
    return true;
  }

  /// The winner has had its last check. The others get theirs, as far as time allows.
  void collect_results() {
    auto const results = race_.results();
    for (auto const& result : results) {
      int const candidate = result.candidate;
      bool checked = &result == results.data();
      while (!checked && first_us_.contains(candidate) && has_time_left()) {
        checked = passes(candidate, [&] { check(candidate); });
        judge_suspects();
      }
      if (checked) result_.timed.push_back(result);
    }
    std::erase_if(result_.timed, [&](Measurement const& result) { return !first_us_.contains(result.candidate); });
  }

  Trial& trial_;
  RaceOptions const& options_;
  Race race_;
  Random random_;
  RaceResult result_;
  std::map<int, double> first_us_;  ///< For each candidate that has passed every check so far.
  std::map<int, int> launches_;
  std::vector<Measurement> suspects_;
  std::set<int> retried_;
  std::size_t reserves_used_ = 0;
  double spent_us_ = 0;
  bool has_run_ = false;
};

}  // namespace

RaceResult race(Trial& trial, std::span<int const> candidates, RaceOptions const& options) {
  return CheckedRace{trial, options}.run(candidates);
}

}  // namespace jarnevon::tools
