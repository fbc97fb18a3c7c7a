#include "tools/import/import.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/formats.hpp"
#include "tools/shapes/profiles.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/shapes/workload_csv.hpp"
#include "tools/tables/field_order.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

namespace {

ImportedTimings read_timing_csv(ImportRequest const& request, std::string_view text) {
  ImportedTimings imported;
  auto others = request.ignored;
  others.insert(others.end(), {"candidate", "time_us"});
  for_each_workload_row(
      request.path, text, {"time_us", "candidate"}, others, [&](CsvReader& csv, std::string const& workload) {
        if (csv["candidate"].empty()) throw InputError{"candidate is empty"};
        auto const time_us = or_throw(csv.real(csv.column("time_us")));
        if (time_us <= 0) throw InputError{"time_us must be above zero"};
        imported.timings.push_back({"", workload, std::string{csv["candidate"]}, RowStatus::ok, time_us});
      });
  return imported;
}

/// A table row is one line, and reading it trims its cells.
std::string one_line(std::string_view name) {
  std::string text{name};
  std::replace_if(
      text.begin(), text.end(), [](char character) { return static_cast<unsigned char>(character) < ' '; }, ' ');
  return std::string{trim(text)};
}

/// One row for each problem and candidate, with the median of its times.
Table to_rows(ImportRequest const& request, ImportedTimings const& imported) {
  if (imported.timings.empty()) throw InputError{located(request.path, 0, "there are no timings")};
  auto const operation = one_line(!request.operation.empty()    ? request.operation
                                  : !imported.operation.empty() ? imported.operation
                                                                : stem_of(request.path));
  std::set<std::string_view> devices;
  std::map<std::array<std::string_view, 3>, std::vector<ImportedTiming const*>> repeats;
  for (auto const& timing : imported.timings) {
    devices.insert(timing.device);
    repeats[{timing.device, timing.workload, timing.candidate}].push_back(&timing);
  }
  bool const one_device = devices.size() == 1;
  if (!one_device && !request.device.empty() && !devices.contains(request.device)) {
    throw UsageError{concat(request.path, " has several devices, such as ", in_quotes(*devices.begin()),
                            ": --device may pick one, but not rename them")};
  }
  Table table;
  for (auto& [identity, timings] : repeats) {
    if (!one_device && !request.device.empty() && identity[0] != request.device) continue;
    if (identity[2].empty() || operation.empty()) {
      throw InputError{located(request.path, 0, "an operation or a configuration has no name")};
    }
    if (operation.size() + identity[0].size() + identity[1].size() + identity[2].size() > max_line_bytes / 4) {
      throw InputError{located(request.path, 0, "the names of one row are longer than the limit of 256 KiB")};
    }
    if (auto const fields = split_assignments(identity[1]); !fields) {
      throw InputError{located(request.path, 0, fields.error())};
    }
    std::sort(timings.begin(), timings.end(),
              [](auto const* left, auto const* right) { return left->time_us < right->time_us; });
    auto const device = one_line(device_label(!request.device.empty() ? request.device
                                              : identity[0].empty()   ? "unknown"
                                                                      : std::string{identity[0]}));
    if (device.empty()) throw InputError{located(request.path, 0, "a device has no name")};
    auto const median = (timings[timings.size() / 2]->time_us + timings[(timings.size() - 1) / 2]->time_us) / 2;
    auto const status = timings.front()->status;  // A failure has no time, so it sorts first.
    table.add({.kind = RowKind::imported,
               .operation = operation,
               .device = device,
               .workload = identity[1].empty() ? request.workload : identity[1],
               .candidate = identity[2],
               .status = status,
               .time_us = status == RowStatus::ok ? median : 0,
               .runs = timings.size()});
  }
  table.normalize();
  return table;
}

Imported with_shapes(ImportRequest const& request, Profile profile) {
  if (profile.shapes.empty()) throw InputError{located(request.path, 0, "there are no shapes")};
  return {.profile = std::move(profile)};
}

InputError unknown_format(std::string const& path, std::string_view text) {
  Lines lines{text};
  for (std::string_view line; lines.next(line);) {
    if (line.size() > max_line_bytes) return InputError{located(path, lines.number(), long_line_fault)};
  }
  return InputError{located(path, 0,
                            "the format is not known: a CSV file needs a header with candidate and time_us, or with "
                            "calls; see `import --help`")};
}

}  // namespace

Imported import_file(Context const& context, ImportRequest request) {
  if (one_line(request.workload) != request.workload)
    throw UsageError{"--workload must be NAME=VALUE pairs on one line"};
  or_throw<UsageError>(split_assignments(request.workload));
  request.operation = one_line(request.operation);
  auto const text = read_text(request.path);
  if (auto const timings = read_tuner_json(context, request, text)) return {to_rows(request, *timings)};
  if (has_header(text, {"schema_version"})) {
    throw InputError{located(request.path, 0,
                             "this is a Jarnevon file already; `table merge` or `profile merge` adds it to another")};
  }
  if (has_header(text, {"time_us", "candidate"})) return {to_rows(request, read_timing_csv(request, text))};
  if (auto const profile = read_gemm_log(context, request, text)) return with_shapes(request, *profile);
  if (!has_header(text, {"calls"})) throw unknown_format(request.path, text);
  return with_shapes(request, parse_shapes(context, request.path, text, request.operation, request.ignored));
}

void add_imported_rows(Table& table, Table const& rows) {
  auto const added = spelled_like(table, rows);
  std::set<decltype(Row{}.identity())> replaced;
  for (auto const& row : added.rows()) replaced.insert(row.identity());
  table.remove_if([&](Row const& row) { return replaced.contains(row.identity()); });
  table.add(added);
}

}  // namespace jarnevon::tools
