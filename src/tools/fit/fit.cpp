#include "tools/fit/fit.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/io/detail/file.hpp>
#include <jarnevon/table/detail/classes/rows.hpp>

#include "tools/fit/evidence.hpp"
#include "tools/fit/untimed.hpp"
#include "tools/tables/suspects.hpp"

namespace jarnevon::tools {

namespace {

bool is_asked_for(FitRequest const& request, RowGroup const& group) {
  return request.only.empty() || std::ranges::any_of(request.only, [&](RowGroup const& asked) {
           return asked.operation == group.operation && asked.device == group.device;
         });
}

void remove_classes(Table& table, RowGroup const& group) {
  table.remove_if([&](Row const& row) { return RowGroup{RowKind::classes, group.operation, group.device}.holds(row); });
}

/// Empty timings for each operation that `request.device` has no valid rows for, as the other tables know it.
void add_unmeasured(std::vector<Timings>& all, Context const& context, Table const& table, FitRequest const& request) {
  std::set<std::string_view> operations;
  for (auto const& timings : all) {
    if (timings.group.device == request.device) operations.insert(timings.group.operation);
  }
  for (auto const& other : groups_of(*request.others)) {
    RowGroup const group{other.kind, other.operation, request.device};
    if (!is_asked_for(request, group) || !operations.insert(group.operation).second) continue;
    auto timings =
        timings_of(*request.others, group, context.known_operations()).only([](auto, auto) { return false; });
    if (timings.inferred && table.rows_of(RowGroup{group.kind, group.operation}).empty()) {
      throw InputError{
          located(table.path, 0, concat("it needs a row of ", group.operation, ", on any device, to show its fields"))};
    }
    if (group.kind == RowKind::measured && !find_device(request.device))
      throw UsageError{concat("--device must be a preset or a device's key, not ", in_quotes(request.device))};
    all.push_back(std::move(timings));
  }
}

Table rows_of_classes(Context const& context, FitSource const& source, Outcomes const& held_out) {
  auto const& timings = source.timings;
  auto classes = train_classes(timings, all_workloads(timings), source.start_or_null());
  add_evidence(classes.model, tally_classes(timings, classes, held_out));
  add_untimed(classes.model, source);
  auto const learnt_from = timings.size() != 0
                               ? source.table->rows_of(timings.group)
                               : source.lenders->rows_of(RowGroup{timings.group.kind, timings.group.operation});
  auto const code = fingerprint_for_classes(learnt_from, *timings.operation);
  if (std::ranges::any_of(learnt_from,
                          [&](Row const& row) { return timings.inferred && is_other_code(code, row.fingerprint); })) {
    context.notice(
        concat("the rows of ", timings.group.operation,
               " are of several versions of its code, so these classes will not serve; run `fit` in its tuner"));
  }
  return class_rows(*source.table, timings.group, classes.model, timings.size(), code);
}

/// Adds the rows that it learns to `learnt`.
Fitted fit_group(Context const& context, FitSource const& source, std::string const& baseline, Table& learnt) {
  auto const& timings = source.timings;
  auto const verdict = test_against_scorer(source);
  if (verdict.keeps_classes) learnt.add(rows_of_classes(context, source, verdict.classes));
  return {.description = describe(timings),
          .start = source.start && timings.size() < enough_workloads ? source.start->name : "",
          .has_lenders = source.lenders != nullptr,
          .has_classes = verdict.keeps_classes,
          .forecast = forecast_of(source, verdict, timings, baseline),
          .scorer = mean_efficiency(verdict.scorer)};
}

}  // namespace

std::vector<Fitted> fit(Context const& context, Table& table, FitRequest const& request) {
  table.normalize();
  auto groups = groups_of(table);
  std::erase_if(groups, [&](RowGroup const& group) { return !is_asked_for(request, group); });
  for (auto const& group : groups) remove_classes(table, group);
  std::vector<Timings> all;
  for (auto const& group : groups) {
    if (auto timings = timings_of(table, group, context.known_operations()); timings.size() != 0)
      all.push_back(std::move(timings));
  }
  if (!request.device.empty()) add_unmeasured(all, context, table, request);

  std::vector<Fitted> fitted;
  Table learnt;
  for (auto& timings : all) {
    FitSource const source{table, std::move(timings), request.others};
    auto const& group = source.timings.group;
    if (source.timings.size() == 0 && (source.lenders == nullptr || source.start->candidates.empty())) {
      context.notice(concat("the other devices have no time of ", group.operation, " that can serve ", group.device));
      continue;
    }
    if (request.others != nullptr) remember_wrong(learnt, group, *request.others, *source.timings.operation);
    remove_classes(table, group);
    fitted.push_back(fit_group(context, source, request.baseline, learnt));
  }
  table.add(learnt);
  table.normalize();
  return fitted;
}

std::string verdict_of(Fitted const& fitted) {
  auto const start = fitted.start.empty() ? "" : concat(", which start from ", fitted.start, ",");
  auto const alone = fitted.scorer && fitted.forecast.efficiency
                         ? concat(" The scorer alone reaches ", format_fixed(*fitted.scorer, 3), ".")
                         : "";
  return fitted.has_classes
             ? concat("The classes", start, " decide. ", describe(fitted.forecast), alone)
             : "Classes would be no clear gain, so the scorer keeps deciding. " + describe(fitted.forecast);
}

}  // namespace jarnevon::tools
