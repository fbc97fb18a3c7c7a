#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <jarnevon/tune/detail/race.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct RaceOptions {
  int warm_up_launches = 1;
  std::optional<int> timed_launches = {};  ///< For every candidate. Without it, each gets as many as the outcome needs.
  int incumbent = no_candidate;            ///< The table's present winner.
  std::uint64_t seed = 1;
  bool first_look = false;                    ///< Stop once each candidate has been checked and timed once.
  std::map<int, double> provisional_us = {};  ///< Candidates that have been checked and timed once.
  std::vector<int> reserves = {};             ///< Further candidates, which can show that the machine works.

  std::function<bool()> out_of_time = {};
  std::function<void(Measurement const&)> save = {};  ///< Gets each provisional time and each verdict as it is found.
  std::function<void(Measurement const&)> recovered = {};  ///< Hears of a failure that did not repeat.
};

struct RaceResult {
  std::vector<Measurement> timed = {};     ///< The winner is first.
  std::vector<Measurement> failed = {};    ///< The candidates' own failures.
  std::vector<Measurement> unblamed = {};  ///< Failures that may be the machine's, and say nothing of their candidates.
  bool finished = true;                    ///< False if time ran out.
};

/// Finds the fastest correct candidate for one problem, with few launches.
///
/// Each candidate is checked, warmed up and checked again. Each round then times every remaining one once, in a new
/// order, so that drift in clocks and temperature hits all alike. A last check follows. `Blame` judges the failures.
RaceResult race(Trial& trial, std::span<int const> candidates, RaceOptions const& options = {});

}  // namespace jarnevon::tools
