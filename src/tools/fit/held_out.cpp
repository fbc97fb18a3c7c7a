#include "tools/fit/held_out.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/fit/train.hpp"
#include "tools/tables/suspects.hpp"

namespace jarnevon::detail {

namespace {

/// What the table would hold if only the `training` workloads had been tuned, and `fit` had run.
Table fitted_to(FitSource const& source, Subset training, RowGroup const& group) {
  auto const& timings = source.timings;
  auto const& operation = *timings.operation;
  std::vector<bool> is_known(timings.size() + 1);
  is_known.back() = true;  // A workload on which everything failed cannot be held out.
  for (auto const workload : training) is_known[workload] = true;

  Table table;
  for_each_problem(source.table->rows_of(timings.group), [&](std::span<Row const> rows) {
    if (!workload_objection(operation.fields, rows.front().workload).empty()) return;
    if (!is_known[timings.find(spelling_of(operation, rows.front().workload))]) return;
    for (auto row : rows) {
      int const index = bind_variant(operation, variant_of(row));
      row.kind = group.kind;
      if (index >= 0 && !source.is_dropped(index)) table.add(row);
    }
  });
  for (auto const& row : source.table->rows_of(RowGroup{RowKind::suspect, group.operation, group.device}))
    table.add(row);
  if (source.lenders != nullptr) remember_wrong(table, group, *source.lenders, operation);
  table.normalize();
  auto const classes = train_classes(timings, training, source.start_or_null());
  table.add(class_rows(table, group, classes.model, training.size(), operation.fingerprint()));
  table.normalize();
  return table;
}

Outcome outcome_of_ranking(FitSource const& source, std::size_t workload, std::span<Ranked const> ranking) {
  std::vector<int> order;
  bool by_classes = false;
  for (auto const& entry : ranking) {
    int const candidate = source.timings.operation->find(entry.id);
    if (source.is_dropped(candidate)) continue;
    order.push_back(candidate);
    by_classes |= entry.source == Source::classes;
  }
  auto outcome = outcome_of(source.timings, workload, order);
  outcome.by_classes = by_classes;
  return outcome;
}

}  // namespace

void test_classes(FitSource const& source, Fold const& fold, Outcomes& outcomes) {
  auto const& timings = source.timings;
  auto const has_rivals = [&](std::size_t workload) { return timings.has_rivals(workload); };
  if (std::ranges::none_of(fold.held_out, has_rivals)) return;

  auto operation = *timings.operation;
  auto group = timings.group;
  if (operation.imported) group.kind = RowKind::imported;
  auto training = fold.training;
  std::ranges::sort(training);  // As `fit` has them.
  auto const table = fitted_to(source, training, group);
  // An imported operation's overall order must not know the workloads that are held out either.
  std::optional<ImportedOperation> imported;
  if (operation.imported) {
    operation = imported.emplace(table, group.operation, group.device).info();
    operation.fields = timings.operation->fields;
  }
  auto const loaded = load_rows(table);
  auto const packed = loaded.packed();
  Lookup const lookup{operation, group.device, {&packed, 1}};
  auto const device = source.device.value_or(Device{});
  for (auto const workload : fold.held_out) {
    if (!has_rivals(workload)) continue;
    outcomes[workload] =
        outcome_of_ranking(source, workload, full_ranking(lookup, {timings.call(workload), device}).ranked);
  }
}

Outcomes cross_validate_classes(FitSource const& source) {
  constexpr std::size_t enough_tested = 3000;
  auto const& timings = source.timings;
  Outcomes outcomes(timings.size());
  auto const folds = timings.size() > 1 ? std::min(default_folds, timings.size()) : 0;
  for (std::size_t index = 0, tested = 0; index < folds && tested < enough_tested; ++index) {
    auto const fold = make_fold(timings, index, folds);
    test_classes(source, fold, outcomes);
    tested += fold.held_out.size();
  }
  return outcomes;
}

Outcomes test_scorer(FitSource const& source, Outcomes const& tested) {
  auto const& timings = source.timings;
  bool const on_all = !mean_efficiency(tested);
  Lookup const scorers{*timings.operation, "", {}};
  Outcomes outcomes(timings.size());
  for (std::size_t workload = 0; workload < timings.size(); ++workload) {
    if (on_all ? !timings.has_rivals(workload) : !tested[workload]) continue;
    outcomes[workload] =
        outcome_of_ranking(source, workload, full_ranking(scorers, {timings.call(workload), *source.device}).ranked);
  }
  return outcomes;
}

}  // namespace jarnevon::detail
