#include "tools/tune/shape_tuner.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/tune/runners/worker.hpp"

namespace jarnevon::tools {

namespace {

/// A searched row's data goes on like this: "after 12.5s evaluation=7".
constexpr std::string_view seconds_data = "after ";

constexpr std::size_t most_reserves = 3;

bool is_provisional(Measurement const& found) {
  return has_time(found.status) && found.note.starts_with(provisional_data);
}

/// What follows the word "provisional" in the note of a time.
std::string_view stamp_of(Measurement const& found) {
  std::string_view const note = has_time(found.status) ? std::string_view{found.note} : "";
  return trim(note.substr(is_provisional(found) ? provisional_data.size() : 0));
}

/// The timeout that a row timed out at; infinite for any other row.
double timeout_of(Row const& row) {
  auto note = row.data.starts_with(timeout_note) ? row.data.substr(timeout_note.size()) : "";
  return parse_number<double>(take_word(note)).value_or(HUGE_VAL);
}

std::size_t max_workspace_bytes(Session const& session) {
  auto const clock = session.runner.clock();
  auto const& mebibytes = session.request.max_workspace_mib;
  return mebibytes ? bytes_of(*mebibytes) : default_max_workspace(clock == Clock::gpu || clock == Clock::simulator);
}

}  // namespace

double seconds_of(Measurement const& found) {
  auto stamp = stamp_of(found);
  stamp = stamp.starts_with(seconds_data) ? stamp.substr(seconds_data.size()) : "";
  return parse_number<double>(take_until(stamp, 's')).value_or(0);
}

ShapeTuner::ShapeTuner(Session& session, TuneJob const& job)
    : session_(session),
      job_(job),
      operation_(*job.tunable->operation),
      rows_{operation_, session.runner.device_name(), job.workload(), session.toolchain},
      candidates_(
          candidates_for(operation_, *job.problem, job.given, session.runner.device(), max_workspace_bytes(session))) {
  auto& able = candidates_.able;
  std::erase_if(able, [&](int candidate) { return !session.runner.offers(rows_.workload, candidate); });
  if (able.empty()) {
    std::string cause = operation_.best({words(), session.runner.device(), {max_workspace_bytes(session)}}, {}).reason;
    if (operation_.imported) cause = "no configuration is offered for it";
    for (auto const& one : candidates_.left_out)
      cause += concat("; ", operation_[one.candidate].id, " is left out, and ", one.note);
    throw InputError{cause};
  }
  // An imported operation has no scorers, so the caller's default takes the first place.
  auto const first =
      operation_.imported ? std::ranges::find(able, operation_.find(session.request.baseline)) : able.begin();
  if (first != able.end()) {
    baseline_ = *first;
    std::rotate(able.begin(), first, first + 1);
  }
  for (auto const& one : candidates_.left_out)
    session.tally.notice_once(concat(operation_[one.candidate].id, " is left out: ", one.note));
  read_rows();
}

std::span<int const> ShapeTuner::candidates() const {
  auto const top = session_.request.top;
  return std::span{candidates_.able}.first(
      std::min(candidates_.able.size(), top ? static_cast<std::size_t>(*top) : all_candidates));
}

void ShapeTuner::read_rows() {
  auto const rows = rows_.in(session_.output.table);
  if (rows.empty()) return;
  std::vector<bool> is_able(static_cast<std::size_t>(operation_.size()));
  for (int const candidate : candidates_.able) is_able[candidate] = true;
  for (auto const& row : rows) {
    int const candidate = operation_.find(row.candidate);
    if (candidate == no_candidate) {
      session_.tally.notice_once(
          "the rows of candidates that this build lacks are kept; `table merge --drop-invalid` removes them");
      continue;
    }
    bool const is_current = rows_.current(row) != no_candidate;
    bool const is_newer = row.counted_revision() > operation_[candidate].revision;
    if (is_current || is_newer)
      std::erase_if(candidates_.left_out, [&](Measurement const& one) { return one.candidate == candidate; });
    if (!is_able[candidate]) continue;
    if (is_newer) {
      session_.tally.notice_once(concat(row.candidate, " is not measured where the table has a newer revision of it"));
      std::erase(candidates_.able, candidate);
    } else if (is_current && counts(row)) {
      results_[candidate] = {candidate,     row.status, std::string{row.data}, row.time_us, row.spread_us,
                             row.margin_us, row.runs};
      if (row.status == RowStatus::wrong) {
        session_.tally.add_failure(job_, results_[candidate], "wrong in an earlier run");
        session_.tally.add_wrong(job_);
      }
    } else if (has_time(row.status)) {
      old_times_.entries.push_back({candidate, row.time_us});
      if (is_current) stale_us_[candidate] = row.time_us - row.margin_us;
    }
    if (!is_current && !is_newer) {
      session_.tally.notice_once(concat("the source of ", operation_.name,
                                        " has changed since it was tuned, so it is checked and timed again"));
    }
  }
  if (int const winner = rows_.winner(rows); winner != no_candidate && is_able[winner]) incumbent_ = winner;
}

bool ShapeTuner::counts(Row const& row) const {
  auto const& request = session_.request;
  if (row.status == RowStatus::wrong && !session_.runner.runs_kernels()) return true;
  auto const needed = session_.runner.checks_results() ? RowStatus::ok : RowStatus::unchecked;
  return evidence_of(row.status) >= evidence_of(needed) && !row.doubtful && !request.force &&
         !(request.refresh && rows_.is_aged(row)) && timeout_of(row) >= session_.runner.timeout_s();
}

ShapeTimes ShapeTuner::times() const {
  ShapeTimes times{static_cast<double>(job_.usage.calls)};
  for (auto const& [candidate, found] : results_) {
    if (has_time(found.status)) times.entries.push_back({candidate, found.time_us});
  }
  return times;
}

void ShapeTuner::prepare() {
  if (std::exchange(session_.prepared, nullptr) != &job_) {
    for (auto const& field : candidates_.widened)
      session_.tally.notice_once(concat(operation_.name, " races with ", field, ", which admits more candidates"));
    session_.runner.prepare(*job_.tunable, candidates_.problem);
  }
  session_.prepared = &job_;
}

/// Once the first row serves, the table must say what it has not raced.
void ShapeTuner::save_left_out() {
  Table fresh;
  for (auto const& one : std::exchange(candidates_.left_out, {})) rows_.add(fresh, one);
  session_.output.add(fresh);
}

void ShapeTuner::record(Measurement found) {
  if (has_time(found.status)) {
    save_left_out();
    if (!session_.runner.checks_results()) found.status = RowStatus::unchecked;
    if (auto const earlier = results_.find(found.candidate); earlier != results_.end() && found.note.empty())
      found.note = stamp_of(earlier->second);
  } else if (is_failure(found.status)) {
    session_.tally.add_failure(job_, found, spelled(found.status));
    if (found.status == RowStatus::wrong) session_.tally.add_wrong(job_);
  }
  Table fresh;
  rows_.add(fresh, found);
  session_.output.add(fresh);
  if (!is_provisional(found)) stale_us_.erase(found.candidate);
  unblamed_.erase(found.candidate);
  results_[found.candidate] = std::move(found);
}

std::vector<Measurement> ShapeTuner::fastest_first() const {
  std::vector<Measurement> timed;
  for (auto const& entry : results_) {
    if (has_time(entry.second.status)) timed.push_back(entry.second);
  }
  sort_by_key(timed, [](Measurement const& found) { return found.time_us - found.margin_us; });
  return timed;
}

RaceOptions ShapeTuner::race_options(std::span<int const> entrants) {
  auto const& request = session_.request;
  RaceOptions options{.warm_up_launches = request.cold_iters,
                      .timed_launches = request.iters,
                      .incumbent = incumbent_,
                      .seed = hash_text(rows_.workload) + scramble(request.seed),
                      .out_of_time = [this] { return session_.budget.passed(); }};
  options.recovered = [this](Measurement const& failure) {
    session_.tally.add_failure(job_, failure, "failed once, but not in a fresh worker");
  };
  for (auto const& [candidate, time] : times().entries) {
    if (options.reserves.size() < most_reserves && std::ranges::count(entrants, candidate) == 0)
      options.reserves.push_back(candidate);
  }
  return options;
}

Measurement const& ShapeTuner::evaluate(int candidate, double seconds) {
  constexpr int usual_launches = 3;
  prepare();
  auto options = race_options({&candidate, 1});
  options.first_look = true;
  options.warm_up_launches = options.timed_launches.value_or(std::max(options.warm_up_launches, usual_launches));
  auto const stamp = concat(seconds > 0 ? concat(" ", seconds_data, format_fixed(seconds, 1), "s") : "", " ",
                            evaluation_data, std::to_string(results_.size() + 1));
  options.save = [&](Measurement found) {
    if (found.status == RowStatus::ok && found.candidate != candidate)
      return;  // It only showed that the machine works.
    if (found.status == RowStatus::ok) found.note += stamp;
    record(std::move(found));
  };
  auto const outcome = race(session_.runner, {&candidate, 1}, options);
  ++evaluated_now_;
  if (!outcome.finished) throw OutOfTime{};
  for (auto const& failure : outcome.unblamed) {
    if (results_.try_emplace(failure.candidate, failure).second) unblamed_.insert(failure.candidate);
  }
  return results_.at(candidate);
}

/// The failures that nobody was blamed for are due too, since another candidate may have worked by now.
std::vector<int> ShapeTuner::due_among(std::span<int const> wanted) const {
  auto const limit = session_.request.evaluations.value_or(all_candidates);
  auto room = limit - std::min(limit, results_.size());
  std::vector<int> due{unblamed_.begin(), unblamed_.end()};
  for (int const candidate : wanted) {
    auto const found = results_.find(candidate);
    if (found != results_.end() && is_provisional(found->second)) due.push_back(candidate);
    if (found == results_.end() && room > 0) {
      due.push_back(candidate);
      --room;
    }
  }
  return due;
}

/// The fastest few, whose first times may be lucky, and the stale rows that the table would serve before them.
std::vector<int> ShapeTuner::contenders() const {
  constexpr std::size_t most = 8;
  auto const timed = fastest_first();
  std::vector<int> contenders;
  for (auto const& found : timed) {
    if (contenders.size() == most || found.time_us > 1.25 * timed.front().time_us) break;
    if (contenders.empty() || std::ranges::count(candidates(), found.candidate) > 0)
      contenders.push_back(found.candidate);
  }
  for (auto const& [candidate, time] : stale_us_) {
    if (!timed.empty() && time <= timed.front().time_us) contenders.push_back(candidate);
  }
  return contenders;
}

RaceResult ShapeTuner::hold_race(std::span<int const> entrants) {
  prepare();
  auto options = race_options(entrants);
  for (int const candidate : entrants) {
    if (auto const found = results_.find(candidate); found != results_.end() && is_provisional(found->second))
      options.provisional_us[candidate] = found->second.time_us;
  }
  // If all entrants break down, one that `--top` leaves out may show that the machine works.
  for (int const candidate : std::span{candidates_.able}.subspan(candidates().size())) {
    if (options.reserves.size() < most_reserves && !results_.contains(candidate)) options.reserves.push_back(candidate);
  }
  options.save = [this](Measurement const& found) {
    if (!has_time(found.status) || !results_.contains(found.candidate)) record(found);
  };
  session_.runner.announce(entrants);
  auto outcome = race(session_.runner, entrants, options);
  for (auto& entry : results_) entry.second.margin_us = 0;  // A margin holds only in the race that gave it.
  for (auto const& found : outcome.timed) record(found);
  for (auto const& failure : outcome.unblamed) {
    if (failure.status == RowStatus::left_out && !outcome.timed.empty() && !operation_.imported) record(failure);
  }
  return outcome;
}

ShapeOutcome ShapeTuner::finish(std::span<int const> wanted) {
  auto entrants = due_among(wanted);
  if (entrants.empty() && outcome_) return *outcome_;
  std::set<int> raced{entrants.begin(), entrants.end()};
  auto const enter = [&](int candidate) {
    if (candidate != no_candidate && raced.insert(candidate).second) entrants.push_back(candidate);
  };
  auto const needs_race = [&](int candidate) {
    return stale_us_.contains(candidate) || is_provisional(results_.at(candidate));
  };
  ShapeOutcome outcome{.baseline = baseline_};
  outcome.skipped = entrants.empty() && evaluated_now_ == 0 && std::ranges::none_of(contenders(), needs_race);

  // Until no time that the last race did not confirm stands before the winner.
  for (bool is_settled = outcome.skipped; !is_settled;) {
    for (int const candidate : contenders()) enter(candidate);
    enter(incumbent_);
    auto result = hold_race(entrants);
    for (auto const& [all, found] :
         {std::pair{&outcome.race.failed, &result.failed}, {&outcome.race.unblamed, &result.unblamed}}) {
      all->insert(all->end(), found->begin(), found->end());
      for (auto const& failure : *found) std::erase(entrants, failure.candidate);
    }
    outcome.race.timed = std::move(result.timed);
    outcome.race.finished = result.finished;
    is_settled = !result.finished || (outcome.race.timed.empty() && !result.unblamed.empty()) || !is_overtaken(raced);
  }

  if (outcome.skipped) save_left_out();
  auto const timed = fastest_first();
  outcome.winner = timed.empty() ? no_candidate : timed.front().candidate;
  outcome.evaluated = evaluated_now_ > 0 && results_.size() < candidates().size() ? results_.size() : 0;
  outcome.work = session_.runner.work();
  outcome_ = outcome.race.finished && outcome.race.unblamed.empty() ? std::optional{outcome} : std::nullopt;
  return outcome;
}

bool ShapeTuner::is_overtaken(std::set<int> const& raced) const {
  auto const ahead = contenders();
  return std::ranges::any_of(ahead, [&](int candidate) {
    return !raced.contains(candidate) && (candidate == ahead.front() || stale_us_.contains(candidate));
  });
}

}  // namespace jarnevon::tools
