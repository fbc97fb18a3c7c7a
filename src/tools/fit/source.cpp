#include "tools/fit/source.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/device_row.hpp>

namespace jarnevon::detail {

namespace {

/// A device does not lend itself the workloads that it has rows for: it would be tested on what it had learnt.
std::vector<Timings> lenders_in(Table const& others, Timings const& own) {
  auto lenders = timings_elsewhere(others, *own.operation, Revisions::current);
  for (auto& lender : lenders) {
    if (lender.group.device != own.group.device) continue;
    lender = lender.only([&](std::size_t workload, int) { return own.find(lender.workloads[workload]) == own.size(); });
  }
  std::erase_if(lenders, [](Timings const& lender) { return lender.size() == 0; });
  return lenders;
}

/// The look-up offers an imported candidate only beside the names with which its table has seen it run. One that only
/// the lenders have is therefore safe only if it ran with all of them.
void keep_safe_candidates(std::vector<int>& candidates, Table const& table, Timings const& own,
                          std::vector<Timings> const& lenders) {
  auto const fields = own.operation->fields;
  std::map<std::vector<Word>, std::set<int>> runs;
  auto const names_of = [&](Words workload) {
    std::vector<Word> names;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].holds_names()) names.push_back(workload[i]);
    }
    return names;
  };
  for (std::size_t workload = 0; workload < own.size(); ++workload) runs[names_of(own.words(workload))];
  for (auto const& lender : lenders) {
    for (std::size_t workload = 0; workload < lender.size(); ++workload) {
      auto& ran = runs[names_of(lender.words(workload))];
      for (auto const& [candidate, time] : lender.entries[workload]) {
        if (Timings::is_time(time)) ran.insert(candidate);
      }
    }
  }
  std::set<std::string_view> in_table;
  for (auto const& row : table.rows_of(RowGroup{own.group.kind, own.group.operation})) {
    if (serves(row.status)) in_table.insert(row.candidate);
  }
  std::erase_if(candidates, [&](int candidate) {
    return !in_table.contains((*own.operation)[candidate].id) &&
           !std::ranges::all_of(runs, [&](auto const& run) { return run.second.contains(candidate); });
  });
}

}  // namespace

FitSource::FitSource(Table const& rows, Timings own, Table const* others) : table(&rows), timings(std::move(own)) {
  if (!timings.operation->imported) device = find_device_in(rows, timings.group.device);
  auto const elsewhere = others != nullptr ? lenders_in(*others, timings) : std::vector<Timings>{};
  if (!elsewhere.empty()) {
    lenders = others;
    start = borrowed_start(elsewhere);
    if (timings.group.kind == RowKind::imported) keep_safe_candidates(start->candidates, rows, timings, elsewhere);
  } else if (device) {
    start = scorer_start(*timings.operation, *device);
  }
}

}  // namespace jarnevon::detail
