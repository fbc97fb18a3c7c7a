#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/row.hpp>
#include <jarnevon/tune/detail/blame.hpp>
#include <jarnevon/tune/detail/online/entrant.hpp>
#include <jarnevon/tune/detail/online/step.hpp>
#include <jarnevon/tune/detail/race.hpp>

namespace jarnevon::detail {

/// What an application's calls have shown of one shape so far: which candidates are right, and how fast they are.
class ShapeRace {
 public:
  using State = Entrant::State;

  static constexpr int most_failures = 3;  ///< In a row, before a candidate is given up for this run.

  /// `trusted` is what the others are compared with. If `is_checked` is false they are all taken to be right.
  ShapeRace(Words workload, int trusted, bool is_checked)
      : words_(workload.begin(), workload.end()),
        entrants_{{.candidate = trusted, .state = State::checked}},
        trusted_(trusted),
        leader_(trusted),
        is_checked_(is_checked) {}

  /// To a shape that estimates learn from.
  struct Relation {
    float distance;
    float growth;
  };

  std::uint64_t calls = 0;
  std::uint64_t next_plan = 0;  ///< The call at which the untried candidates are weighed again.
  int in_flight = 0;
  bool is_decided = false;
  bool is_blank = false;  ///< The latest check proved nothing.
  std::vector<Relation> relations;

  Words words() const { return words_; }
  std::vector<Entrant> const& entrants() const { return entrants_; }
  int trusted() const { return trusted_; }
  int leader() const { return leader_; }
  double leader_us() const { return leader_us_; }
  bool is_checked() const { return is_checked_; }
  bool is_unrepeatable() const { return repeats_ == Repeats::no; }
  std::vector<std::pair<int, double>> const& times() const { return times_; }

  Entrant const& operator[](int candidate) const {
    return *std::ranges::find(entrants_, candidate, &Entrant::candidate);
  }
  bool has(int candidate) const { return std::ranges::count(entrants_, candidate, &Entrant::candidate) > 0; }

  /// In the selector's order.
  void enter(int candidate, bool is_prepared = true) {
    if (has(candidate)) return;
    entrants_.push_back(
        {.candidate = candidate, .state = is_checked_ ? State::unchecked : State::checked, .is_prepared = is_prepared});
  }

  void set_prepared(int candidate, bool is_prepared) {
    at(candidate).is_prepared = is_prepared;
    elect();
  }

  /// Takes over an earlier run's time.
  void recall(int candidate, Row const& row, bool is_same_code) {
    auto& entrant = at(candidate);
    if (entrant.state == State::unchecked) entrant.state = is_same_code ? State::checked : State::checked_earlier;
    entrant.is_settled = !row.is_provisional();
    entrant.samples = entrant.is_settled || row.runs > 1 ? 2 : 1;
    for (int i = 0; i < entrant.samples; ++i) race_.record(candidate, std::max(row.time_us - row.margin_us, 1e-3));
    elect();
    slow_samples_left_ = slow_samples_to_restart;
  }

  /// Who serves a call that tries nothing. An earlier run's winner waits for its check, unless checks prove nothing.
  int serving() const {
    bool const is_check_under_way = (in_flight > 0 || next_plan > calls) && !is_blank && !is_decided;
    return is_check_under_way && (*this)[leader_].state != State::checked ? trusted_ : leader_;
  }

  /// The step that times a candidate, after checking it if that is still to do.
  Step trial_of(int candidate) const {
    auto const state = (*this)[candidate].state;
    bool const is_leader_sound = state == State::unchecked && (*this)[leader_].state == State::checked;
    return {candidate, state == State::checked ? no_candidate : is_leader_sound ? leader_ : trusted_, 1};
  }

  /// The step that the race cannot go on without, if there is one.
  Step pressing_step() const {
    if ((*this)[leader_].state != State::checked || leader_us() == 0 || slow_samples_left_ > 0)
      return trial_of(leader_);
    for (auto const& entrant : entrants_) {
      if (entrant.state == State::unlike_leader && entrant.is_prepared) return trial_of(entrant.candidate);
      if (entrant.state == State::unlike_trusted) return {trusted_, trusted_, 1};
    }
    return {};
  }

  /// Of the candidates that are about as fast as the leader, the one with the fewest samples, while they are too few.
  int due_for_a_sample() const {
    Entrant const* fewest = nullptr;
    int contenders = 0;
    for (int const candidate : race_.running()) {
      auto const& entrant = (*this)[candidate];
      if (!entrant.may_serve() || !is_close(entrant)) continue;
      ++contenders;
      if (!entrant.is_settled && (fewest == nullptr || entrant.samples < fewest->samples)) fewest = &entrant;
    }
    return fewest != nullptr && fewest->samples < (contenders > 1 ? most_samples : 2) ? fewest->candidate
                                                                                      : no_candidate;
  }

  void record_time(int candidate, double time_us, int launches = 1) {
    auto& entrant = at(candidate);
    if (!entrant.may_serve() || !(time_us > 0)) return;
    if (slow_samples_left_ > 0 && candidate == leader_ && !outdates_recalled_times(time_us)) return;
    ++entrant.samples;
    has_new_times_ = true;
    race_.record(candidate, time_us, launches);
    race_.drop_losers();
    elect();
  }

  void record_verdict(Step const& check, Verdict verdict) {
    auto& entrant = at(check.candidate);
    if (entrant.is_out() || verdict == Verdict::blank) return;
    if (check.candidate == check.reference) {
      repeats_ = verdict == Verdict::agrees ? Repeats::yes : Repeats::no;
    } else if (verdict == Verdict::differs) {
      entrant.state = check.reference == trusted_ ? State::unlike_trusted : State::unlike_leader;
    } else if (entrant.state == State::unlike_leader) {
      // One of the two is wrong on some inputs, and nothing says which.
      entrant.state = State::out;
      if (leader_ != trusted_) at(leader_).state = State::out;
    } else if (entrant.state < State::checked) {
      entrant.state = State::checked;
    }
    judge_differences();
    elect();
  }

  void record_launch(int candidate) {
    at(candidate).has_launched = true;
    for (auto& proven : blame_.succeeded(candidate)) failures_.push_back(std::move(proven));
  }

  /// A whole call or step went well. One launch is not enough, or a step whose last launch fails would never end.
  void forgive(int candidate) {
    if (has(candidate)) at(candidate).failures = 0;
  }

  /// A launch failed. A candidate that has run this shape before is not to blame.
  void record_failure(Measurement failure) {
    auto& entrant = at(failure.candidate);
    if (entrant.is_out()) return;
    bool const is_refusal = failure.status == RowStatus::not_compiled && !entrant.has_launched;
    ++entrant.failures;
    // Trust must not pass to an unchecked candidate because memory was short for a moment.
    if (failure.candidate == trusted_ && !(is_refusal && pass_trust_on())) return;
    auto const verdict = entrant.has_launched ? Blame::Verdict::forget : blame_.failed(failure);
    if (verdict == Blame::Verdict::store || verdict == Blame::Verdict::hold || entrant.failures >= most_failures)
      entrant.state = State::out;
    if (verdict == Blame::Verdict::store) failures_.push_back(std::move(failure));
    elect();
  }

  void drop(int candidate) {
    if (candidate != trusted_ && !at(candidate).is_out()) at(candidate).state = State::out;
    elect();
  }

  /// What this run has found. It has no times until the leader has a rival or has won, with two samples or more.
  std::vector<Measurement> results() const {
    auto results = failures_;
    if (!has_new_times_ || is_unrepeatable() || (*this)[leader_].samples < 2 || (times_.size() < 2 && !is_decided))
      return results;
    for (auto result : race_.results()) {
      result.status = is_checked_ ? RowStatus::ok : RowStatus::unchecked;
      result.note = is_decided ? "" : provisional_data;
      if ((*this)[result.candidate].state == State::checked) results.push_back(std::move(result));
    }
    return results;
  }

 private:
  static constexpr int most_samples = 16;
  static constexpr int slow_samples_to_restart = 3;
  static constexpr char const* wrong_note = "in the application, its output differed from the trusted candidate's";

  /// Whether the trusted candidate gives the same outputs twice.
  enum class Repeats : std::uint8_t { unknown, yes, no };

  Entrant& at(int candidate) { return *std::ranges::find(entrants_, candidate, &Entrant::candidate); }

  bool is_close(Entrant const& entrant) const { return entrant.time_us <= 1.15 * leader_us_; }

  /// Takes a sample of a leader whose time is an earlier run's. If it is always much slower, all is timed again.
  bool outdates_recalled_times(double time_us) {
    constexpr double event_us = 5;  // A launch between two events seems this much longer than one of a batch.
    if (time_us <= 1.5 * leader_us() + event_us) slow_samples_left_ = 0;
    if (slow_samples_left_ == 0) return false;
    if (--slow_samples_left_ > 0) return false;
    race_ = Race{};
    for (auto& entrant : entrants_) {
      entrant.samples = 0;
      entrant.is_settled = false;
    }
    return true;
  }

  /// A difference is the candidate's fault only if the trusted one is the application's own choice, and repeats.
  void judge_differences() {
    for (auto& entrant : entrants_) {
      if (entrant.state != State::unlike_trusted || repeats_ == Repeats::unknown) continue;
      bool const is_proven = repeats_ == Repeats::yes && trusted_ == entrants_.front().candidate;
      entrant.state = is_proven ? State::wrong : State::out;
      if (is_proven) failures_.push_back({entrant.candidate, RowStatus::wrong, wrong_note});
    }
    if (repeats_ == Repeats::no) is_decided = true;
  }

  /// To the candidate that the selector would take next.
  bool pass_trust_on() {
    auto const heir = std::ranges::find_if(entrants_, [&](Entrant const& entrant) {
      return entrant.candidate != trusted_ && entrant.is_prepared && entrant.state <= State::checked;
    });
    if (heir == entrants_.end()) return false;
    heir->state = State::checked;
    trusted_ = heir->candidate;
    return true;
  }

  void elect() {
    for (auto& entrant : entrants_) {
      if (entrant.state > State::checked && std::exchange(entrant.samples, 0) > 0) {
        race_.withdraw(entrant.candidate);
        race_.resume_all();
      }
      entrant.time_us = 0;
    }
    times_.clear();
    for (auto const& result : race_.results()) {
      at(result.candidate).time_us = result.time_us;
      times_.emplace_back(result.candidate, result.time_us);
    }
    auto const fastest = std::ranges::find_if(times_, [&](auto const& timed) { return at(timed.first).may_serve(); });
    leader_ = fastest != times_.end() ? fastest->first : trusted_;
    leader_us_ = at(leader_).time_us;
    next_plan = 0;
  }

  std::vector<Word> words_;
  std::vector<Entrant> entrants_;
  Race race_;
  Blame blame_;
  std::vector<Measurement> failures_;          ///< Those that are the candidate's own.
  std::vector<std::pair<int, double>> times_;  ///< Of the candidates that have one, fastest first.
  int trusted_;
  int leader_;
  double leader_us_ = 0;
  int slow_samples_left_ = 0;
  bool is_checked_;
  bool has_new_times_ = false;
  Repeats repeats_ = Repeats::unknown;
};

}  // namespace jarnevon::detail
