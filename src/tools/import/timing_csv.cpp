#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/formats.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

bool is_among(std::string_view name, std::vector<std::string> const& names) {
  return std::ranges::any_of(names, [&](std::string const& other) { return equal_ignoring_case(name, other); });
}

/// As tuners spell it. An empty cell is `ok`.
RowStatus status_called(std::string_view text) {
  if (text.empty() || is_among(text, {"correct", "success", "passed"})) return RowStatus::ok;
  if (is_among(text, {"compile-failed", "compile_failed", "compile", "CompilationFailedConfig"}))
    return RowStatus::not_compiled;
  if (is_among(text, {"run-failed", "run_failed", "runtime", "failed", "RuntimeFailedConfig"}))
    return RowStatus::crashed;
  if (auto const status = parse_name<RowStatus>(row_status_names, text);
      status && (*status == RowStatus::ok || is_failure(*status)))
    return *status;
  throw InputError{
      concat("the status ", in_quotes(text), " is not known; use ok, compile-failed, run-failed, wrong or timed-out")};
}

/// Which column is what.
struct CsvLayout {
  std::string time;
  double microseconds = 1;
  std::vector<std::string> candidate = {};
  std::vector<std::string> others = {};  ///< All that are no part of the workload.
  bool has_status = false;
};

CsvLayout layout_of(ImportRequest const& request, std::string const& time, std::vector<std::string> const& header) {
  auto const refuse = [&](std::string const& why) { return InputError{located(request.path, 0, why)}; };
  CsvLayout layout{time,
                   microseconds_in(request.time_unit.empty() ? time.substr(time.rfind('_') + 1) : request.time_unit),
                   request.candidate_columns};
  if (layout.microseconds == 0)
    throw refuse(concat("the unit of the column ", in_quotes(time), " is not known; give --time-unit ns, us, ms or s"));
  for (auto const& names : {request.candidate_columns, request.workload_columns}) {
    for (auto const& name : names) {
      if (!is_among(name, header)) throw refuse(concat("there is no column ", in_quotes(name)));
    }
  }
  if (layout.candidate.empty() && is_among("candidate", header)) layout.candidate = {"candidate"};
  // Without a word on the candidate, each remaining column is one of its parameters.
  bool const has_parameters = layout.candidate.empty();
  layout.has_status = is_among("status", header) && (has_parameters || !request.time_column.empty()) &&
                      !is_among("status", request.ignored);
  for (auto const& name : header) {
    if (name.empty() || is_among(name, request.workload_columns)) continue;
    bool const is_special = equal_ignoring_case(name, time) || is_among(name, request.ignored) ||
                            (layout.has_status && equal_ignoring_case(name, "status"));
    if (has_parameters && !is_special) layout.candidate.push_back(name);
    if (is_special || is_among(name, layout.candidate) || !request.workload_columns.empty())
      layout.others.push_back(name);
  }
  if (layout.candidate.empty()) throw refuse("no column is left for the candidate");
  return layout;
}

}  // namespace

double microseconds_in(std::string unit) {
  std::transform(unit.begin(), unit.end(), unit.begin(), to_lower);
  if (unit == "ns" || unit.starts_with("nano")) return 1e-3;
  if (unit == "us" || unit.starts_with("micro")) return 1;
  if (unit == "ms" || unit.starts_with("mil")) return 1e3;  // Kernel Tuner writes "miliseconds".
  if (unit == "s" || unit.starts_with("second")) return 1e6;
  return 0;
}

std::optional<ImportedTimings> read_timing_csv(ImportRequest const& request, std::string_view text) {
  std::string time = request.time_column;
  bool const is_named = !request.candidate_columns.empty() || !request.workload_columns.empty();
  for (auto const* const name : {"time_us", "time_ms", "time_ns", "time_s"}) {
    // With neither, the columns could be a workload as well as a configuration.
    if (time.empty() && (has_header(text, {name, "candidate"}) || has_header(text, {name, "status"}) ||
                         (is_named && has_header(text, {name}))))
      time = name;
  }
  if (time.empty() && !is_named) return std::nullopt;
  CsvReader first_row{text, {time.empty() ? "time_us" : std::string_view{time}}};
  first_row.next();
  if (!first_row.has_header() && !first_row.line_is_too_long())
    throw InputError{located(request.path, 0, first_row.missing_header())};
  if (!first_row.fault().empty()) throw InputError{located(request.path, first_row.line(), first_row.fault())};
  auto const layout = layout_of(request, time, first_row.header());

  ImportedTimings imported;
  for_each_workload_row(request.path, text, {time}, layout.others, [&](CsvReader& csv, std::string const& workload) {
    for (std::string_view const name : layout.others) {
      if (!is_among(name, layout.candidate) && is_among(csv[name], {"total", "totals", "sum", "average"}))
        throw InputError{concat("this is a row of ", in_quotes(csv[name]), ", and no measurement; delete it")};
    }
    ImportedTiming timing{"", workload, "", layout.has_status ? status_called(csv["status"]) : RowStatus::ok};
    for (auto const& name : layout.candidate) {
      auto const cell = or_throw(csv.with_decimal_point(csv[std::string_view{name}]));
      if (layout.candidate.size() == 1 &&
          (equal_ignoring_case(name, "candidate") || read_value(cell).kind == FieldKind::symbol)) {
        timing.candidate = csv[std::string_view{name}];
      } else if (!cell.empty()) {
        append_field(timing.candidate, name, cell);
      }
    }
    if (timing.candidate.empty()) throw InputError{"candidate is empty"};
    if (timing.status == RowStatus::ok) timing.time_us = or_throw(csv.real(csv.column(time))) * layout.microseconds;
    if (timing.status == RowStatus::ok && timing.time_us <= 0) throw InputError{time + " must be above zero"};
    imported.timings.push_back(std::move(timing));
  });
  return imported;
}

}  // namespace jarnevon::tools
