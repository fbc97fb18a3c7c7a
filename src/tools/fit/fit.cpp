#include "tools/fit/fit.hpp"

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <jarnevon/io/detail/file.hpp>
#include <jarnevon/table/detail/classes/rows.hpp>
#include <jarnevon/table/detail/file/device_row.hpp>

#include "tools/fit/evidence.hpp"
#include "tools/fit/starting_points.hpp"

namespace jarnevon::tools {

namespace {

std::optional<double> efficiency_of(Slowdowns const& slowdowns) {
  double sum = 0;
  double count = 0;
  for (auto const& slowdown : slowdowns) {
    sum += slowdown.value_or(0);
    count += slowdown ? 1 : 0;
  }
  return count == 0 ? std::nullopt : std::optional{std::exp2(-sum / count / octave)};
}

/// The operations that `request.device` has no rows for, as others know them.
void add_unmeasured(std::vector<Timings>& all, Context const& context, Table const& table, FitRequest const& request) {
  std::set<std::string_view> operations;
  for (auto const& timings : all) {
    if (timings.group.device == request.device) operations.insert(timings.group.operation);
  }
  for (auto const& other : all_timings(*request.others, context.known_operations())) {
    if (!operations.insert(other.group.operation).second) continue;
    if (other.inferred && table.rows_of(RowGroup{other.group.kind, other.group.operation}).empty()) {
      throw InputError{located(
          table.path, 0, concat("it needs a row of ", other.group.operation, ", on any device, to show its fields"))};
    }
    all.push_back({.operation = other.operation,
                   .group = {other.group.kind, other.group.operation, request.device},
                   .inferred = other.inferred,
                   .widened = other.widened});
  }
}

Fitted fit_group(Table const& table, Timings const& timings, FitRequest const& request, Table& classes) {
  auto const device = find_device_in(table, timings.group.device);
  auto const found = start_for(timings, device, request.others);
  auto const* const start = found ? &*found : nullptr;
  auto const held_out = held_out_slowdowns(timings, start);
  Fitted fitted{describe(timings)};
  fitted.efficiency = efficiency_of(held_out);
  if (timings.size() < enough_workloads) fitted.with_half = efficiency_of(held_out_slowdowns(timings, start, 2));
  if (start != nullptr && timings.size() < enough_workloads) fitted.start = start->name;
  if (!timings.operation->imported && device) {
    auto const scorer = scorer_slowdowns(timings, *device, held_out);
    fitted.scorer = efficiency_of(scorer);
    // With nothing to hold out, only a clear miss counts against the scorer. A table of winners cannot test it at all.
    bool const can_test = std::ranges::any_of(timings.entries, [](auto const& row) { return row.size() > 1; });
    if (can_test && start->shapes.empty())
      fitted.has_classes = fitted.efficiency ? clearly_beats(held_out, scorer) : fitted.scorer < 0.9;
  }
  if (fitted.has_classes)
    classes.add(class_rows(table, timings.group, fit_classes(timings, start, held_out), timings.size()));
  return fitted;
}

}  // namespace

std::vector<Fitted> fit(Context const& context, Table& table, FitRequest const& request) {
  table.remove_if([](Row const& row) { return row.kind == RowKind::classes; });
  table.normalize();
  auto all = all_timings(table, context.known_operations());
  if (!request.device.empty()) add_unmeasured(all, context, table, request);
  std::vector<Fitted> fitted;
  Table classes;
  for (auto const& timings : all) {
    context.notice("fitting " + describe(timings));
    fitted.push_back(fit_group(table, timings, request, classes));
  }
  table.add(classes);
  table.normalize();
  return fitted;
}

std::string verdict_of(Fitted const& fitted) {
  auto const classes =
      fitted.start.empty() ? std::string{"The classes"} : concat("The classes, which start from ", fitted.start, ",");
  if (!fitted.efficiency)
    return concat(fitted.has_classes ? classes + " decide" : "The scorer keeps deciding",
                  "; there are too few shapes to test that.");
  auto const expected =
      concat(classes, " have an expected efficiency of ", format_fixed(*fitted.efficiency, 3), " on unmeasured shapes");
  if (!fitted.scorer) return expected + ".";
  return concat(
      expected, ", and the scorer alone ", format_fixed(*fitted.scorer, 3),
      fitted.has_classes ? ", so the classes decide." : ". That is no clear gain, so the scorer keeps deciding.");
}

std::string outlook_of(Fitted const& fitted) {
  double const reached = std::max(fitted.efficiency.value_or(0), fitted.has_classes ? 0 : fitted.scorer.value_or(0));
  bool const is_rising = !fitted.efficiency || (fitted.with_half && *fitted.efficiency - *fitted.with_half > 0.003);
  return reached < 0.99 && (is_rising || reached < 0.95) ? "More time would probably help."
                                                         : "More time would probably gain little.";
}

}  // namespace jarnevon::tools
