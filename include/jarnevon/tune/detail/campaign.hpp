#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/ranking.hpp>
#include <jarnevon/table/detail/full_ranking.hpp>
#include <jarnevon/table/detail/write.hpp>
#include <jarnevon/tune/detail/problem_rows.hpp>
#include <jarnevon/tune/detail/worker.hpp>

namespace jarnevon::detail {

struct CampaignOptions {
  std::string table_path = {};
  RaceOptions race = {};
  std::size_t top = all_candidates;
  std::size_t max_workspace_bytes = std::size_t{128} << 20;
  bool refresh = false;  ///< Measure again where rows are aged.
  bool force = false;    ///< Measure again whatever the rows.
};

struct TunedProblem {
  std::vector<Measurement> measurements = {};  ///< Winner first; empty if the table had them all already.
  int heuristic = no_candidate;
  Work work = {};
};

/// Tunes problems into a table file. The file is replaced atomically after each problem, so it is its own journal: a
/// killed run has lost at most the problem at hand, and the next run skips the others.
class Campaign {
 public:
  Campaign(std::span<Tunable const> tunables, CampaignOptions options, WorkerOptions const& worker)
      : options_(std::move(options)), worker_(tunables, worker), toolchain_(tunables.front().platform.toolchain()) {
    // Find out now, and not after the first measurement, if the file cannot be rewritten.
    auto read = read_table(options_.table_path);
    auto objection = rewrite_objection(options_.table_path, read);
    if (objection.empty()) objection = FileUpdate{options_.table_path}.error();
    if (!objection.empty()) throw InputError{objection};
    table_ = std::move(read.table);
  }

  Device const& device() const { return worker_.device(); }

  /// Throws `InputError` if the problem cannot be run.
  TunedProblem tune(Tunable const& tunable, Problem const& problem) {
    auto const& operation = *tunable.operation;
    Query const query{problem.words, device(), {options_.max_workspace_bytes}};
    auto candidates = candidates_by_score(operation, query);
    if (candidates.empty()) throw InputError{operation.best(query, {}).reason};
    auto const allowed = candidates;
    candidates.resize(std::min(candidates.size(), options_.top));

    ProblemRows const rows{operation, to_string(device()), format_workload(operation.fields, problem.words),
                           toolchain_};
    auto const existing = rows.in(table_);
    if (!options_.force && rows.are_complete(existing, candidates, options_.refresh)) return {};

    auto race_options = options_.race;
    race_options.seed = hash_text(rows.workload);
    race_options.incumbent = rows.winner(existing);
    auto const has_incumbent = [&](std::vector<int> const& list) {
      return std::count(list.begin(), list.end(), race_options.incumbent) > 0;
    };
    if (has_incumbent(allowed) && !has_incumbent(candidates)) candidates.push_back(race_options.incumbent);

    worker_.prepare(tunable, problem);
    TunedProblem tuned{race(worker_, candidates, race_options), candidates.front(), worker_.work()};
    update([&](Table& table) { rows.store(table, tuned.measurements); });
    return tuned;
  }

  void keep_summary(Summary summary) {
    update([&](Table& table) { table.set_summary(summary); });
  }

 private:
  template <class Edit>
  void update(Edit const& edit) {
    auto const error = update_table(options_.table_path, [&](Table& table) {
      edit(table);
      table_ = table;
    });
    if (!error.empty()) {
      throw std::runtime_error{error};  // Not an InputError: going on to the next problem cannot help.
    }
  }

  CampaignOptions options_;
  Worker worker_;
  std::string toolchain_;
  Table table_;
};

}  // namespace jarnevon::detail
