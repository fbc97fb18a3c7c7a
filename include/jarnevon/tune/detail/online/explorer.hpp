#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include <jarnevon/tune/detail/online/estimates.hpp>

namespace jarnevon::detail {

/// Decides what each call of an application launches. It is told what came of that, and launches nothing itself.
class Explorer {
 public:
  /// `share` is the part of all kernel time that exploring may add.
  Explorer(Fields fields, double share) : fields_(fields), share_(share) {}

  /// For one call of a shape that is not decided. After an observed step, call `record` or `abandon`.
  Step next(ShapeRace& shape, bool can_observe) {
    ++shape.calls;
    ++calls_;
    total_us_ += shape.leader_us();
    lost_us_ -= std::max(shape[shape.trusted()].time_us - shape.leader_us(), 0.0);
    bool const is_time = can_observe && !shape.is_decided && shape.in_flight == 0 && shape.calls >= shape.next_plan;
    auto const step = is_time ? choose(shape) : Step{};
    if (!step) return {shape.serving()};
    ++shape.in_flight;
    return step;
  }

  /// For a warm-up, which tries everything whatever it costs. There is no step once the shape is decided.
  Step next_at_any_cost(ShapeRace& shape) {
    drop_known_wrong(shape);
    auto step = shape.pressing_step();
    for (auto const& entrant : shape.entrants()) {
      if (!step && (entrant.is_untried() || entrant.rests_on_one_sample())) step = shape.trial_of(entrant.candidate);
    }
    if (int const due = shape.due_for_a_sample(); !step && due != no_candidate) step = shape.trial_of(due);
    if (!step || shape.is_decided) {
      shape.is_decided = true;
      return {};
    }
    ++shape.in_flight;
    return {step.candidate, step.reference, step.is_check() ? 0 : 2, true};
  }

  void record(std::shared_ptr<ShapeRace> const& shape, Step const& step, Observation const& seen) {
    --shape->in_flight;
    bool const is_leader = step.candidate == shape->leader();
    if (!step.is_warm_up) lost_us_ += std::max(seen.call_us - (is_leader ? seen.time_us : shape->leader_us()), 0.0);
    if (step.launches > 0 && seen.time_us == 0) return shape->record_failure({step.candidate, RowStatus::left_out});
    for (int const candidate : {step.candidate, step.reference}) shape->forgive(candidate);
    if (step.is_check()) record_verdict(*shape, step, seen.verdict);

    // A kernel's first launch may load its code. If it is the fastest all the same, it counts.
    bool const may_have_loaded = loaded_.insert(step.candidate).second && !step.is_warm_up;
    if (may_have_loaded && (is_leader || seen.time_us > shape->leader_us())) return;
    if (seen.verdict == Verdict::agrees) shape->record_time(step.candidate, seen.time_us, step.launches);
    if (shape->times().size() >= 2 && examples_.size() < most_examples && std::ranges::count(examples_, shape) == 0)
      examples_.push_back(shape);
  }

  /// The step failed, or could not be observed. The cause may last a while, as a lack of memory does.
  static void abandon(ShapeRace& shape) {
    --shape.in_flight;
    shape.next_plan = shape.calls + 1 + shape.calls / 4;
  }

 private:
  static constexpr std::size_t most_examples = 256;
  static constexpr std::uint64_t calls_to_give_up = 4096;

  /// A trial, in units of the leader's time.
  struct Bet {
    int candidate = no_candidate;
    double value = 0;
    double cost = 1;
  };

  Step choose(ShapeRace& shape) {
    if (auto const step = shape.pressing_step()) {
      // The leader's launches are the application's own. Only the search for a culprit can wait.
      bool const is_free = step.candidate == shape.leader() && step.candidate != step.reference;
      return is_free || can_afford(shape, 2) ? step : Step{};
    }
    drop_known_wrong(shape);
    auto const [bet, is_conclusive] = best_bet(shape);
    if (bet.value > bet.cost && can_afford(shape, bet.cost)) return shape.trial_of(bet.candidate);

    int const due = shape.due_for_a_sample();
    if (due == shape.leader() || (due != no_candidate && can_afford(shape, shape[due].time_us / shape.leader_us() - 1)))
      return shape.trial_of(due);

    bool const is_hopeless = is_conclusive && bet.value <= bet.cost && shape.calls >= calls_to_give_up;
    shape.is_decided = due == no_candidate && (bet.candidate == no_candidate || is_hopeless);
    shape.next_plan = shape.calls + 1 + shape.calls / (2 * bet.value < bet.cost ? 1 : 4);
    return {};
  }

  /// The budget includes the shape's next calls, or nothing could be tried until the best time for it had passed.
  bool can_afford(ShapeRace const& shape, double launches) const {
    constexpr double calls_ahead = 400;
    return share_ > 0 &&
           lost_us_ + launches * shape.leader_us() <= share_ * (total_us_ + calls_ahead * shape.leader_us());
  }

  /// How often a shape is expected to be called again. A young application is expected to run for a good while.
  double calls_to_come(ShapeRace const& shape) const {
    auto const so_far = static_cast<double>(shape.calls);
    return 40 + so_far * (1.1 + 8000 / static_cast<double>(calls_ + 100));
  }

  /// Also says whether no candidate has lost by one sample alone, which may have been a stall.
  std::pair<Bet, bool> best_bet(ShapeRace& shape) const {
    Estimates const estimates{shape, fields_, examples_};
    Bet best;
    bool is_conclusive = true;
    for (std::size_t place = 0; place < shape.entrants().size(); ++place) {
      auto const& entrant = shape.entrants()[place];
      bool const others_agree =
          estimates[place].weight() > 2 * Estimates::guess_weight && estimates[place].gain() < 0.05;
      bool const is_doubtful = entrant.rests_on_one_sample() && entrant.candidate != shape.leader() && !others_agree;
      if (!is_doubtful && !entrant.is_untried()) continue;
      is_conclusive &= !is_doubtful;
      auto const bet =
          is_doubtful ? second_look(shape, entrant, estimates[place]) : first_look(shape, entrant, estimates[place]);
      if (bet.value / bet.cost > best.value / best.cost) best = bet;
    }
    return {best, is_conclusive};
  }

  Bet first_look(ShapeRace const& shape, Entrant const& entrant, Estimate const& estimate) const {
    // Nothing shows that a leader without rivals is not a hundred times too slow.
    auto const tried = static_cast<double>(shape.times().size());
    double const gain = estimate.gain() + 0.2 / (tried * tried * tried);
    // What a cheap shape teaches the costly ones is worth an average call.
    double const average_call = total_us_ / static_cast<double>(calls_) / shape.leader_us();
    double const lesson = average_call / (1 + estimate.weight());
    // A launch cannot be stopped, so the cheap shapes take the risks.
    double const risk = estimate.risk() * std::clamp((1 / average_call - 1) / 4, 0.0, 1.0);
    // A check adds the whole launch to the call, and copies that take about as long.
    double const cost = entrant.state == Entrant::State::checked ? std::max(estimate.time() - 1, least_cost)
                                                                 : estimate.time() + std::min(estimate.time(), 1.0);
    return {entrant.candidate, gain * calls_to_come(shape) + lesson, cost + risk};
  }

  /// However slow the sample was, it is repeated once that costs a hundredth of the shape's calls.
  Bet second_look(ShapeRace const& shape, Entrant const& entrant, Estimate const& estimate) const {
    constexpr double chance_of_a_stall = 0.02;
    double const value =
        chance_of_a_stall * estimate.gain() * calls_to_come(shape) + static_cast<double>(shape.calls) / 100;
    return {entrant.candidate, value, std::max(entrant.time_us / shape.leader_us() - 1, least_cost)};
  }

  void record_verdict(ShapeRace& shape, Step const& check, Verdict verdict) {
    shape.record_verdict(check, verdict);
    for (auto const& entrant : shape.entrants()) {
      if (entrant.state == Entrant::State::wrong) wrong_.insert(entrant.candidate);
    }
    // The inputs may be zeros for a while, as in a dry run.
    shape.is_blank = verdict == Verdict::blank;
    if (shape.is_blank) shape.next_plan = 2 * shape.calls;
    shape.is_decided |= shape.is_blank && shape.calls >= calls_to_give_up;
  }

  /// As a selector does, it holds back what was wrong on another shape.
  void drop_known_wrong(ShapeRace& shape) const {
    for (int const candidate : wrong_) {
      if (shape.has(candidate) && shape[candidate].state == Entrant::State::unchecked) shape.drop(candidate);
    }
  }

  static constexpr double least_cost = 0.05;

  Fields fields_;
  double share_;
  std::vector<std::shared_ptr<ShapeRace>> examples_;  ///< Shapes with two times or more.
  std::set<int> loaded_;
  std::set<int> wrong_;
  std::uint64_t calls_ = 0;
  double total_us_ = 0;
  double lost_us_ = 0;  ///< Less what the winners have saved.
};

}  // namespace jarnevon::detail
