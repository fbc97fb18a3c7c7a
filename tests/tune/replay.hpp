#pragma once

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include <jarnevon/tune/random.hpp>

#include "support/catch.hpp"
#include "tools/tune/checked_race.hpp"

namespace tune_test {

using namespace jv::tools;

/// A clock that replays known times. Every launch has its own normal noise.
class Replay final : public Trial {
 public:
  Replay(std::vector<double> times, jv::Random& random, double noise = 0.05)
      : times_(std::move(times)), random_(random), noise_(noise) {}

  std::string verify(int candidate) override {
    launch(candidate, 1);
    return is_wrong(candidate, launches_of[candidate]) ? "it differs" : "";
  }
  double time_us(int candidate, int count) override {
    launch(candidate, count);
    order.push_back(candidate);
    double const normal =
        std::sqrt(-2 * std::log(1 - random_.real())) * std::cos(2 * std::numbers::pi * random_.real());
    return times_[candidate] * slowdown(candidate, launches_of[candidate]) * (1 + noise_ * normal / std::sqrt(count));
  }

  RaceResult race(RaceOptions const& options = {}) {
    std::vector<int> candidates(times_.size() - options.reserves.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    return jv::tools::race(*this, candidates, options);
  }

  // Each takes a candidate and the number of its launch, counted from 1.
  std::function<bool(int, int)> is_wrong = [](int, int) { return false; };
  std::function<bool(int, int)> crashes = is_wrong;
  std::function<double(int, int)> slowdown = [](int, int) { return 1.0; };
  std::string crash_message = "the worker process died";

  int launches = 0;
  std::map<int, int> launches_of;
  std::vector<int> order;

 private:
  void launch(int candidate, int count) {
    launches += count;
    launches_of[candidate] += count;
    if (crashes(candidate, launches_of[candidate])) throw jv::BackendError{crash_message};
  }

  std::vector<double> times_;
  jv::Random& random_;
  double noise_;
};

inline std::vector<int> candidates_of(std::vector<Measurement> const& measurements) {
  std::vector<int> candidates;
  for (auto const& measurement : measurements) candidates.push_back(measurement.candidate);
  return candidates;
}

}  // namespace tune_test
