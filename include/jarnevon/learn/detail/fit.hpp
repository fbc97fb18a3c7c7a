#pragma once

#include <functional>
#include <span>

#include <jarnevon/learn/detail/evidence.hpp>
#include <jarnevon/learn/detail/timings.hpp>
#include <jarnevon/table/detail/class_rows.hpp>

namespace jarnevon::detail {

/// The same timings give the same classes, on any machine. There must be at least one workload.
inline ClassModel fit_classes(Timings const& timings) {
  TrainedClasses const classes{timings, all_workloads(timings)};
  auto model = classes.model();
  add_evidence(model, tally_classes(timings, classes));
  return model;
}

/// Replaces all classes of `table` with ones fitted to its rows, and leaves it normalized. `known` are the program's
/// operations; any other is taken as its rows show it. `starting(timings)` hears of each operation and device.
inline void refit(Table& table, std::span<OperationInfo const* const> known,
                  std::function<void(Timings const&)> const& starting = {}) {
  table.remove_if([](Row const& row) { return row.kind == RowKind::classes; });
  table.normalize();
  for (auto const& timings : all_timings(table, known)) {
    if (starting) starting(timings);
    add_class_rows(table, timings.group, fit_classes(timings), timings.size());
  }
  table.normalize();
}

}  // namespace jarnevon::detail
