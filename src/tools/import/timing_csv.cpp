#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/import/formats.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

/// As tuners spell it. An empty cell is `ok`.
RowStatus status_called(std::string_view text) {
  if (text.empty() || is_among(text, {"correct", "success", "passed"})) return RowStatus::ok;
  if (is_among(text, {"compile-failed", "compile_failed", "compile", "CompilationFailedConfig"}))
    return RowStatus::not_compiled;
  if (is_among(text, {"run-failed", "run_failed", "runtime", "failed", "RuntimeFailedConfig"}))
    return RowStatus::crashed;
  if (auto const status = parse_name<RowStatus>(row_status_names, text);
      status && (has_time(*status) || is_failure(*status)))
    return *status;
  throw InputError{
      concat("the status ", in_quotes(text), " is not known; use ok, compile-failed, run-failed, wrong or timed-out")};
}

/// Empty if the header has none.
std::string time_column_of(ImportSource const& source) {
  if (!source.request.time_column.empty()) return source.request.time_column;
  for (auto const* const name : {"time_us", "time_ms", "time_ns", "time_s"}) {
    if (has_header(source.text, {name})) return name;
  }
  return "";
}

/// Which column is what.
struct CsvLayout {
  std::vector<std::string> candidate = {};  ///< In the order of their names, so that the file's does not matter.
  std::vector<std::string> not_workload = {};
  std::vector<std::string> unnamed = {};  ///< No option says what they are.
  bool has_status = false;

  CsvLayout(ImportSource const& source, std::string const& time, std::vector<std::string> const& header)
      : candidate(source.request.candidate_columns) {
    auto const& request = source.request;
    for (auto const& names : {candidate, request.workload_columns, request.device_columns, request.ignored})
      require_columns(request.path, header, names);
    if (candidate.empty() && is_among("candidate", header)) candidate = {"candidate"};
    bool const has_parameters = candidate.empty();
    for (auto const& name : header) {
      if (name.empty() || is_among(name, request.workload_columns)) continue;
      bool const is_named = equal_ignoring_case(name, time) || is_among(name, request.ignored) ||
                            is_among(name, request.device_columns) || is_among(name, candidate);
      if (!is_named && names_a_result(name) && (has_parameters || request.workload_columns.empty())) {
        throw source.error(
            0, concat("the column ", in_quotes(name), " looks like a further result; add it to --ignore, or name ",
                      has_parameters ? "--candidate-columns" : "--workload-columns"));
      }
      if (!is_named && equal_ignoring_case(name, "status")) {
        has_status = true;
      } else if (!is_named && has_parameters) {
        candidate.push_back(name);
      } else if (!is_named) {
        if (request.workload_columns.empty()) continue;
        unnamed.push_back(name);
      }
      not_workload.push_back(name);
    }
    if (candidate.empty()) throw source.error(0, "no column is left for the candidate");
    sort_by(candidate, std::less{});
  }

  std::string id_in(CsvReader& csv) const {
    if (candidate.size() == 1 && equal_ignoring_case(candidate[0], "candidate")) return std::string{csv["candidate"]};
    std::string id;
    for (std::string_view const name : candidate) {
      auto const cell = or_throw(csv.with_decimal_point(csv[name]));
      if (candidate.size() == 1 && read_value(cell).kind == FieldKind::symbol) return std::string{csv[name]};
      if (!cell.empty()) append_field(id, name, cell);
    }
    return id;
  }
};

/// Finds the unnamed columns that tell rows of one shape apart, such as the GPU or a data type. Only a column of
/// fractions is taken for a further measurement.
class UnnamedColumns {
 public:
  void see(CsvReader const& csv, std::vector<std::string> const& names, std::string const& problem) {
    for (auto const& name : names) {
      auto const cell = csv[std::string_view{name}];
      auto& column = columns_[name];
      bool const is_numeral = cell.find_first_not_of("0123456789+-eE,.") == cell.npos;
      column.has_fractions |= is_numeral && cell.find_first_of(",.") != cell.npos;
      column.varies |= !column.first_of_problem.empty() && column.first_of_problem.begin()->second != cell;
      if (column.first_of_problem.try_emplace(problem, cell).first->second != cell && column.splits_at == 0)
        column.splits_at = csv.line();
    }
  }

  void report(ImportSource const& source) const {
    std::vector<std::string> splitting;
    std::vector<std::string> varying;
    std::size_t line = 0;
    for (auto const& [name, column] : columns_) {
      if (column.varies) varying.push_back(name);
      if (column.splits_at == 0 || column.has_fractions) continue;
      splitting.push_back(name);
      line = column.splits_at;
    }
    if (!splitting.empty()) {
      throw source.error(line, concat("rows of one shape differ in ", joined(splitting),
                                      "; add each such column to --device-columns, --workload-columns, "
                                      "--candidate-columns or --ignore"));
    }
    if (!varying.empty()) source.notice(0, concat("these columns vary, and are left out: ", joined(varying)));
  }

 private:
  struct Column {
    std::map<std::string, std::string> first_of_problem;
    std::size_t splits_at = 0;
    bool varies = false;
    bool has_fractions = false;
  };
  std::map<std::string, Column> columns_;
};

void refuse_totals(CsvReader const& csv, CsvLayout const& layout) {
  for (std::string_view const name : layout.not_workload) {
    if (!is_among(name, layout.candidate) && is_among(csv[name], {"total", "totals", "sum", "average"}))
      throw InputError{concat("this is a row of ", in_quotes(csv[name]), ", and no measurement; delete it")};
  }
}

std::set<std::string> column_set(std::vector<std::string> const& header) {
  std::set<std::string> names;
  for (auto const& name : header) names.insert(in_lower_case(name));
  return names;
}

}  // namespace

bool has_timing_header(ImportSource const& source) {
  auto const& request = source.request;
  auto const time = time_column_of(source);
  if (time.empty() || !has_header(source.text, {time})) return false;
  // With no word on them, the other columns could be a workload as well as a configuration.
  return !request.time_column.empty() || !request.candidate_columns.empty() || !request.workload_columns.empty() ||
         has_header(source.text, {time, "candidate"}) || has_header(source.text, {time, "status"});
}

FileContents read_timing_csv(ImportSource const& source) {
  auto const& request = source.request;
  auto const time = time_column_of(source);
  CsvReader first_row{source.text, {time.empty() ? "time_us" : std::string_view{time}}};
  first_row.next();
  if (!first_row.fault().empty()) throw source.error(first_row.line(), first_row.fault());
  if (!first_row.has_header()) throw source.error(0, first_row.missing_header());
  double const own_unit_us = microseconds_in(time.substr(time.rfind('_') + 1));
  double const unit_us = request.time_unit.empty() ? own_unit_us : microseconds_in(request.time_unit);
  if (own_unit_us != 0 && unit_us != own_unit_us)
    throw source.error(0, concat("the column ", in_quotes(time), " names another unit than --time-unit does"));
  if (unit_us == 0)
    throw source.error(
        0, concat("the unit of the column ", in_quotes(time), " is not known; give --time-unit ns, us, ms or s"));
  CsvLayout const layout{source, time, first_row.header()};
  bool const needs_same_columns = !is_among("candidate", layout.candidate) || !request.workload_columns.empty();

  FileContents contents;
  UnnamedColumns unnamed;
  for_each_workload_row(
      request.path, source.text, {time}, layout.not_workload, [&](CsvReader& csv, std::string const& workload) {
        if (csv.has_new_header() && needs_same_columns && column_set(csv.header()) != column_set(first_row.header()))
          throw InputError{"the header above this row has other columns than the first; import each part by itself"};
        refuse_totals(csv, layout);
        ImportedTiming timing{"", workload, layout.id_in(csv),
                              layout.has_status ? status_called(csv["status"]) : RowStatus::ok};
        for (std::string_view const name : request.device_columns)
          timing.device += concat(timing.device.empty() ? "" : "-", plain_spelling(csv[name]));
        if (timing.candidate.empty()) throw InputError{"candidate is empty"};
        if (has_time(timing.status)) timing.time_us = or_throw(csv.real(csv.column(time))) * unit_us;
        if (has_time(timing.status) && timing.time_us <= 0) throw InputError{time + " must be above zero"};
        if (!layout.unnamed.empty()) unnamed.see(csv, layout.unnamed, concat(timing.device, "\n", workload));
        contents.timings.push_back(std::move(timing));
      });
  unnamed.report(source);
  contents.used_lines = contents.timings.size();
  return contents;
}

}  // namespace jarnevon::tools
