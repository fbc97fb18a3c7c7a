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
                                                                : stem_of(without_gz(request.path)));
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
               .runs = status == RowStatus::won ? 0 : timings.size()});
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
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return InputError{located(path, 0, "the file is empty")};
  return InputError{located(path, 0,
                            "the format is not known: JSON must start with its brace, and a CSV file needs a header "
                            "with candidate and time_us, or with calls, or else --time-column; see `import --help`")};
}

/// hipBLASLt's and rocBLAS's profiles have one mapping on each line.
bool is_profile_yaml(std::string_view text) {
  Lines lines{text};
  for (std::string_view line; lines.next(line);) {
    if (trim(line).starts_with('-') && line.find("function:") != std::string_view::npos) return true;
  }
  return false;
}

std::string read_unpacked(std::string const& path) {
  auto file = read_file(path, max_file_bytes, Gzipped::pass);
  if (!file.error.empty()) throw InputError{located(path, 0, file.error)};
  return file.text.starts_with(gzip_magic) ? gunzip(path, file.text) : std::move(file.text);
}

}  // namespace

#ifndef JARNEVON_FORMATS
std::string gunzip(std::string const& path, std::string_view /*bytes*/) {
  throw InputError{located(path, 0, "it is gzipped, and this program lacks the component `formats`")};
}
Profile read_profile_yaml(Context const& /*context*/, ImportRequest const& request, std::string_view /*text*/) {
  throw InputError{located(request.path, 0, "it is YAML, and this program lacks the component `formats`")};
}
#endif

Imported import_file(Context const& context, ImportRequest request) {
  if (one_line(request.workload) != request.workload)
    throw UsageError{"--workload must be NAME=VALUE pairs on one line"};
  or_throw<UsageError>(split_assignments(request.workload));
  request.operation = one_line(request.operation);
  auto const text = read_unpacked(request.path);
  if (auto const timings = read_tuner_json(context, request, text)) return {to_rows(request, *timings)};
  if (has_header(text, {"schema_version"})) {
    throw InputError{located(request.path, 0,
                             "this is a Jarnevon file already; `table merge` or `profile merge` adds it to another")};
  }
  if (auto const timings = read_timing_csv(request, text)) return {to_rows(request, *timings)};
  if (is_profile_yaml(text)) return with_shapes(request, read_profile_yaml(context, request, text));
  if (auto const profile = read_gemm_log(context, request, text)) return with_shapes(request, *profile);
  if (!has_header(text, {"calls"})) throw unknown_format(request.path, text);
  return with_shapes(request, parse_shapes(context, request.path, text, request.operation, request.ignored));
}

Table open_timings(Context const& context, std::string const& path) {
  if (has_header(read_unpacked(path), {"schema_version"})) return open_table(context, path);
  auto imported = import_file(context, {path});
  if (imported.rows.rows().empty()) throw InputError{located(path, 0, "it holds calls, and no times")};
  return std::move(imported.rows);
}

void add_imported_rows(Table& table, Table const& rows) {
  auto const added = spelled_like(table, rows);
  std::set<decltype(Row{}.identity())> replaced;
  for (auto const& row : added.rows()) replaced.insert(row.identity());
  table.remove_if([&](Row const& row) { return replaced.contains(row.identity()); });
  table.add(added);
}

}  // namespace jarnevon::tools
