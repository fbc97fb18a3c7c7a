#pragma once

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/runtime/detail/problem_counter.hpp>
#include <jarnevon/runtime/detail/problem_log.hpp>
#include <jarnevon/runtime/detail/recorder.hpp>
#include <jarnevon/runtime/detail/start_folder.hpp>
#include <jarnevon/runtime/detail/static_storage.hpp>
#include <jarnevon/table/detail/lookup/patterns.hpp>
#include <jarnevon/table/load.hpp>

namespace jarnevon::detail {

inline std::string why_unknown_lender(std::string_view name) {
  return concat("cannot borrow from ", in_quotes(name),
                ": it is not architecture, vendor, a preset or a table's device");
}

/// What selectors share: the variables, the tables that they name, statistics, and the recording.
class JARNEVON_LOCAL Environment {
 public:
  JARNEVON_COLD explicit Environment(Variables given)
      : variables(std::move(given)),
        levels(parse_log_levels(variables.log)),
        recorder(record_folder(variables.record), variables.record, variables.sample) {
    for (std::string_view patterns : {std::string_view{variables.pin}, std::string_view{variables.ban}}) {
      while (!patterns.empty()) {
        if (auto const pattern = trim(take_until(patterns, ',')); !pattern.empty()) {
          unmatched_patterns_.push_back(pattern);
        }
      }
    }
    if (!variables.table) return;
    std::string_view paths = *variables.table;
    do {
      load(std::string{take_until(paths, ':')});
    } while (!paths.empty());
  }

  JARNEVON_COLD void introduce(OperationInfo const& operation) {
    std::lock_guard const lock{mutex_};
    std::erase_if(unmatched_patterns_, [&](std::string_view pattern) { return selects_any(pattern, operation); });
  }

  /// It is said once, however many selectors meet it.
  JARNEVON_COLD void report_unknown_lender(std::string_view name) {
    std::lock_guard const lock{mutex_};
    if (std::exchange(unknown_lender_, name) != name) log("jarnevon: " + why_unknown_lender(name));
  }

  Statistics statistics() const {
    auto figures = problems.statistics();
    for (auto const& table : tables) figures.loaded += table.packed().problems();
    figures.unmemoized = unmemoized.total(0);
    return figures;
  }

  /// What happens at exit.
  JARNEVON_COLD void finish() {
    recorder.flush();
    std::lock_guard const lock{mutex_};
    for (auto const pattern : unmatched_patterns_) {
      log(concat("jarnevon: the pin or ban ", in_quotes(pattern), " matched no candidate"));
    }
    auto const figures = statistics();
    if (!variables.table || (figures.loaded == 0 && figures.shapes == 0)) return;
    log(concat("jarnevon: summary shapes=", std::to_string(figures.shapes),
               " matched=", std::to_string(figures.matched), " fellback=", std::to_string(figures.fellback),
               " invalidated=", std::to_string(figures.invalidated),
               figures.lower_bound ? " (lower bound: later shapes were not counted)" : ""));
  }

  Variables const variables;
  LogLevels const levels;
  std::vector<LoadedTable> tables;
  ProblemCounter problems;
  Counters unmemoized{1};
  Recorder recorder;
  StaticEngines static_engines;  ///< After the recorder, which they report to when they are destroyed.

 private:
  JARNEVON_COLD void load(std::string const& path) {
    auto const& table = tables.emplace_back(load_table(table_path(*variables.table, path)));
    log(concat("jarnevon: table path=", path, " load=", name_of(table.status()),
               " loaded=", std::to_string(table.packed().problems())));
    if (table.status() == LoadStatus::not_found || table.status() == LoadStatus::no_path) return;
    constexpr std::size_t shown = 3;
    auto const& messages = table.messages();
    for (std::size_t i = 0; i < std::min(messages.size(), shown); ++i) log("jarnevon: " + messages[i]);
    if (messages.size() > shown) {
      log(concat("jarnevon: `jarnevon table check` lists ", std::to_string(messages.size() - shown),
                 " more malformed rows"));
    }
  }

  std::mutex mutex_;
  std::vector<std::string_view> unmatched_patterns_;
  std::string unknown_lender_;
};

/// Not the recorder itself, or each source would compile it, whether or not it makes a selector.
JARNEVON_LOCAL inline std::atomic<void (*)()> last_flush = nullptr;

/// Statics that were made before the first selector are destroyed after its exit handler has run, and may still select.
/// This runs after them all, once for each source file.
JARNEVON_LOCAL __attribute__((destructor(101), used)) inline void record_last_calls() {
  if (auto* const flush = last_flush.exchange(nullptr)) flush();
}

/// The environment of this program or shared object, read on first use.
JARNEVON_LOCAL inline Environment& process_environment() {
  // Never destroyed: other threads may still be selecting while the process exits.
  static Environment* const environment = [] {
    if (variable("JARNEVON_SIBLINGS"))
      log("jarnevon: JARNEVON_SIBLINGS has no effect; set JARNEVON_BORROW=architecture");
    auto* const created = new Environment{Variables::of_process()};
    std::atexit([] { process_environment().finish(); });
    if (created->recorder.is_on()) {
      last_flush = [] { process_environment().recorder.flush(Recorder::When::if_new_calls); };
      pthread_atfork([] { process_environment().recorder.before_fork(); },
                     [] { process_environment().recorder.after_fork(false); },
                     [] { process_environment().recorder.after_fork(true); });
    }
    return created;
  }();
  return *environment;
}

}  // namespace jarnevon::detail

namespace jarnevon {

JARNEVON_DEFINITION Statistics statistics() { return detail::process_environment().statistics(); }
JARNEVON_DEFINITION void flush_recording() { detail::process_environment().recorder.flush(); }

}  // namespace jarnevon
