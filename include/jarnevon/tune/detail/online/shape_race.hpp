#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <jarnevon/tune/detail/race.hpp>
#include <jarnevon/tune/detail/shape_distance.hpp>

namespace jarnevon::detail {

/// What an application's calls have shown of one shape so far.
struct ShapeRace {
  static constexpr std::size_t most_samples = 16;

  std::vector<Word> words;
  std::vector<int> untried;  ///< In the selector's order.
  int leader;
  Race race{leader};
  std::map<int, double> times_us = {};  ///< Of the candidates that have been timed.
  std::vector<Measurement> hopeless = {};
  std::uint64_t calls = 0;
  std::uint64_t next_plan = 0;  ///< The call at which the untried candidates are weighed again.
  int in_flight = 0;
  bool is_decided = false;

  double leader_us() const { return times_us.contains(leader) ? times_us.at(leader) : 0; }

  void record(int candidate, double time_us, int launches = 1) {
    std::erase(untried, candidate);
    // A second look at a clearly slower candidate would cost the application more than it could find.
    if (!times_us.contains(candidate) && leader_us() > 0 && time_us > 1.15 * leader_us() && launches == 1) {
      times_us[candidate] = time_us;
      hopeless.push_back({.candidate = candidate, .time_us = time_us, .runs = 1});
      return;
    }
    race.record(candidate, time_us, launches);
    race.drop_losers();
    auto const results = race.results();
    for (auto const& result : results) times_us[result.candidate] = result.time_us;
    leader = results.front().candidate;
  }

  void exclude(int candidate) {
    std::erase(untried, candidate);
    if (candidate == leader) return;
    race.withdraw(candidate);
    times_us.erase(candidate);
  }

  /// The contender with the fewest samples, while the race is open.
  int due_for_a_sample() const {
    auto const running = race.running();
    if (running.empty()) return leader;
    int const fewest = *std::min_element(running.begin(), running.end(),
                                         [&](int a, int b) { return race.samples(a) < race.samples(b); });
    return race.samples(fewest) < (running.size() > 1 ? most_samples : 2) ? fewest : no_candidate;
  }

  std::vector<Measurement> results() const {
    auto results = race.results();
    results.insert(results.end(), hopeless.begin(), hopeless.end());
    return results;
  }
};

/// What one launch of an untried candidate promises, in units of the leader's time.
struct Prospect {
  int candidate = no_candidate;
  double gain = 0;  ///< For each later call.
  double cost = 0;  ///< Once.
};

/// Weighs each untried candidate by how it did against the leader on other shapes, the more alike the more. Two made-up
/// observations, a tiny gain and a loss, stand in where there are none. A hopeful prior would make each
/// costly shape repeat what the cheap ones have shown.
inline std::vector<Prospect> prospects_of(ShapeRace const& shape, Fields fields,
                                          std::span<ShapeRace const* const> others) {
  struct Evidence {
    double weight = 0;
    double gain = 0;
    double cost = 0;

    void add(double ratio, double how_much) {
      weight += how_much;
      gain += how_much * std::max(0.99 - ratio, 0.0);
      cost += how_much * std::max(ratio - 1, 0.0);
    }
  };
  std::map<int, Evidence> evidence;
  for (std::size_t place = 0; place < shape.untried.size(); ++place) {
    auto& one = evidence[shape.untried[place]];
    one.add(0.987, 0.1 / (1 + static_cast<double>(place) / 16));
    one.add(1.25, 0.04);
  }
  for (auto const* const other : others) {
    if (other == &shape) continue;
    // The best of what this shape has tried, if the other has not timed its leader.
    double like_leader = HUGE_VAL;
    for (auto const& [candidate, time] : other->times_us) {
      if (shape.times_us.contains(candidate)) like_leader = std::min(like_leader, time);
    }
    if (like_leader == HUGE_VAL) continue;
    double const distance = shape_distance(fields, shape.words, other->words) /
                            std::max(std::sqrt(static_cast<double>(fields.size())), 1.0);
    double const weight = 2 / std::pow(1 + 0.6 * distance, 3);
    for (auto const& [candidate, time] : other->times_us) {
      if (auto const found = evidence.find(candidate); found != evidence.end())
        found->second.add(time / like_leader, weight);
    }
  }
  std::vector<Prospect> prospects;
  for (auto const& [candidate, one] : evidence)
    prospects.push_back({candidate, one.gain / one.weight, one.cost / one.weight});
  return prospects;
}

}  // namespace jarnevon::detail
