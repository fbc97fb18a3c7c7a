#include "tools/tune/campaign.hpp"

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace jarnevon::tools {

namespace {

/// Not an `InputError`, because going on to the next problem cannot help.
void require_saved(Result<void> const& saved) {
  if (!saved) throw std::runtime_error{saved.error()};
}

/// The timeout that a row timed out at; infinite for any other row.
double timeout_of(Row const& row) {
  auto note = row.data.starts_with(timeout_note) ? row.data.substr(timeout_note.size()) : "";
  return parse_number<double>(take_word(note)).value_or(HUGE_VAL);
}

}  // namespace

Campaign::Campaign(Context const& context, CampaignOptions options, WorkerOptions const& worker)
    : context_(context),
      options_(std::move(options)),
      worker_(context.operations, worker),
      toolchain_(context.platform().toolchain()),
      journal_(options_.table_path),
      table_(or_throw(journal_.open())) {}

TunedProblem Campaign::tune(Tunable const& tunable, Problem const& problem, std::string_view given) {
  auto const& operation = *tunable.operation;
  auto const& device = worker_.device();
  ProblemRows const rows{operation, to_string(device), format_workload(operation.fields, problem.words), toolchain_};
  if (!visited_.insert(concat(operation.name, " ", rows.workload)).second) return {.skipped = true};
  auto lineup = line_up(operation, problem, given, device, options_.max_workspace_bytes);
  if (lineup.candidates.empty()) {
    std::string cause = operation.best({problem.words, device, {options_.max_workspace_bytes}}, {}).reason;
    for (auto const& one : lineup.left_out)
      cause += concat("; ", operation[one.candidate].id, " is left out, and ", one.note);
    throw InputError{cause};
  }

  std::vector<Row const*> row_of(operation.candidates.size());
  for (auto const& row : rows.in(table_)) {
    int const index = operation.find(row.candidate);
    if (index != no_candidate) row_of[index] = &row;
    if (index == no_candidate)
      notice_once("the rows of candidates that this build lacks are kept; `table merge --drop-invalid` removes them");
  }

  auto options = options_.race;
  options.seed = hash_text(rows.workload);
  options.incumbent = rows.winner(rows.in(table_));
  TunedProblem tuned{.skipped = true, .heuristic = lineup.candidates.front()};
  std::vector<int> entrants;
  for (std::size_t place = 0; place < lineup.candidates.size(); ++place) {
    int const candidate = lineup.candidates[place];
    Row const* const row = row_of[candidate];
    bool const is_current = row != nullptr && rows.current(*row) != no_candidate;
    bool const is_due =
        (place < options_.top || (is_current && row->is_provisional())) && needs_measuring(row, operation[candidate]);
    // New times must be compared with the close rivals under the same conditions, so those race again.
    bool const is_rival = is_current && has_time(row->status) && options.incumbent != no_candidate &&
                          (candidate == options.incumbent ||
                           (place < options_.top && row->time_us < 1.5 * row_of[options.incumbent]->time_us));
    if (is_due || is_rival) {
      entrants.push_back(candidate);
    } else if (!is_current || !is_failure(row->status)) {
      options.reserves.push_back(candidate);
    }
    if (is_current && row->is_provisional() && !options_.force) options.provisional_us[candidate] = row->time_us;
    tuned.earlier_wrong += is_current && !is_due && row->status == RowStatus::wrong ? 1 : 0;
    tuned.skipped &= !is_due;
  }

  for (auto const& one : lineup.left_out) notice_once(concat(operation[one.candidate].id, " is left out: ", one.note));
  std::erase_if(lineup.left_out, [&](Measurement const& one) {
    return row_of[one.candidate] != nullptr && row_of[one.candidate]->revision >= operation[one.candidate].revision;
  });
  if (tuned.skipped) {
    save(rows, lineup.left_out);
    return tuned;
  }

  for (auto const& field : lineup.widened)
    notice_once(concat(operation.name, " races with ", field, ", which admits more candidates"));
  worker_.prepare(tunable, lineup.problem);
  options.save = [&](Measurement const& found) {
    // Once the first row serves, the table must say what it has not raced.
    if (found.status == RowStatus::ok) save(rows, std::exchange(lineup.left_out, {}));
    save(rows, {&found, 1});
  };
  options.recovered = [&](Measurement const& failure) {
    context_.notice(concat(operation[failure.candidate].id, " failed once, but not in a fresh worker: ", failure.note));
  };
  tuned.race = race(worker_, entrants, options);
  tuned.work = worker_.work();
  auto results = tuned.race.timed;
  for (auto const& failure : results.empty() ? std::vector<Measurement>{} : tuned.race.excused) {
    if (failure.status == RowStatus::left_out) results.push_back(failure);
  }
  if (!results.empty()) results.insert(results.end(), lineup.left_out.begin(), lineup.left_out.end());
  save(rows, results);
  return tuned;
}

bool Campaign::needs_measuring(Row const* row, CandidateInfo const& candidate) {
  if (row == nullptr || row->revision < candidate.revision) return true;
  if (row->revision > candidate.revision) {
    notice_once(concat(candidate.id, " is not measured where the table has a newer revision of it"));
    return false;
  }
  bool const is_final =
      evidence_of(row->status) == evidence_of(RowStatus::ok) && !row->doubtful && !row->is_provisional();
  return !is_final || options_.force || (options_.refresh && row->toolchain != toolchain_) ||
         timeout_of(*row) < worker_.timeout_s();
}

void Campaign::save(ProblemRows const& rows, std::span<Measurement const> measurements) {
  Table fresh;
  for (auto const& measurement : measurements) rows.add(fresh, measurement);
  if (!measurements.empty()) require_saved(journal_.add(fresh));
}

void Campaign::keep_summary(std::vector<Cutoff> const& cutoffs) {
  auto const present = table_.summary();
  auto const same = [](Cutoff const& a, Cutoff const& b) {
    return a.percent == b.percent && a.threshold == b.threshold && a.shapes == b.shapes;
  };
  if (!std::equal(cutoffs.begin(), cutoffs.end(), present.begin(), present.end(), same)) journal_.set_summary(cutoffs);
}

void Campaign::finish() { require_saved(journal_.finish()); }

void Campaign::notice_once(std::string const& text) {
  if (notices_.insert(text).second) context_.notice(text);
}

}  // namespace jarnevon::tools
