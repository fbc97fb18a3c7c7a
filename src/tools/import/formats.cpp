#include "tools/import/formats.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "tools/import/log_lines.hpp"
#include "tools/shapes/profiles.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

bool has_json_key(ImportSource const& source, std::string_view key) {
  return source.text.find(concat("\"", key, "\"")) != std::string_view::npos;
}

bool has_profile_entry(ImportSource const& source) { return any_log_line(source.text, names_blas_function); }

bool has_tunableop_line(ImportSource const& source) {
  return any_log_line(source.text, [](std::string_view line) { return line.find("TunableOp_") != line.npos; });
}

/// A JSON object with a number as a key.
bool has_token_key(ImportSource const& source) {
  std::string_view rest = source.text;
  if (take_until(rest, '{').find_first_not_of(" \t\r\n\xef\xbb\xbf") != std::string_view::npos) return false;
  while (!rest.empty()) {
    take_until(rest, '"');
    if (parse_number<std::uint32_t>(take_until(rest, '"')) && trim(rest).starts_with(':')) return true;
  }
  return false;
}

/// Without `calls`, a column of results shows that the file is more than a list of shapes.
bool has_shapes_header(ImportSource const& source) {
  auto const is_result = [](std::string const& column) {
    auto const name = in_lower_case(column);
    return names_a_result(name) || name.find("time") != name.npos || name.find("candidate") != name.npos;
  };
  if (!source.request.time_column.empty()) return false;
  auto header = plain_header(source.text);
  std::erase_if(header, [&](std::string const& column) { return is_among(column, source.request.ignored); });
  return has_header(source.text, {"calls"}) || (!header.empty() && std::ranges::none_of(header, is_result));
}

FileContents read_shapes_csv(ImportSource const& source) {
  auto const& request = source.request;
  FileContents contents{
      .calls = parse_shapes(source.context, request.path, source.text, request.operation, request.ignored)};
  auto const header = plain_header(source.text);
  CsvReader csv{source.text, {header.empty() ? "calls" : std::string_view{header.front()}}};
  for (; csv.next(); ++contents.used_lines) require_columns(request.path, csv.header(), request.ignored);
  return contents;
}

/// In the order in which their marks are looked for: the more particular ones first.
constexpr ImportFormat import_formats[] = {
    {"kernel-tuner", [](auto& file) { return has_json_key(file, "tune_params_keys"); }, read_kernel_tuner_cache,
     "--device"},
    {"t4", [](auto& file) { return has_json_key(file, "invalidity") && has_json_key(file, "results"); },
     read_t4_results, "--device --time-unit"},
    {"wisdom", [](auto& file) { return has_json_key(file, "tunable_parameters"); }, read_wisdom, "--device"},
    {"triton", [](auto& file) { return has_json_key(file, "configs_timings"); }, read_triton_cache,
     "--device --workload-columns"},
    {"times-csv", has_timing_header, read_timing_csv,
     "--device --time-unit --ignore --time-column --candidate-columns --workload-columns --device-columns"},
    {"bench-log", has_bench_command, read_bench_log, ""},
    {"profile-yaml", has_profile_entry, read_profile_yaml, ""},
    {"tunableop", has_tunableop_line, read_tunableop_results, ""},
    {"tuning-file", [](auto& file) { return has_header(file.text, {"transA", "solution_index"}); }, read_tuning_file,
     ""},
    {"fused-moe", has_token_key, read_moe_configs, "--device"},
    {"shapes-csv", has_shapes_header, read_shapes_csv, "--ignore"},
};

}  // namespace

#ifndef JARNEVON_FORMATS
std::string gunzip(std::string const& path, std::string_view /*bytes*/) {
  throw InputError{located(path, 0, "it is gzipped, and this program was built without zlib and yaml-cpp")};
}
FileContents read_profile_yaml(ImportSource const& source) {
  throw source.error(0, "it is YAML, and this program was built without zlib and yaml-cpp");
}
#endif

std::vector<std::string> import_format_names() {
  std::vector<std::string> names;
  for (auto const& format : import_formats) names.emplace_back(format.name);
  return names;
}

ImportFormat const* format_of(ImportSource const& source) {
  auto const& named = source.request.format;
  for (auto const& format : import_formats) {
    if (named.empty() ? format.has_mark(source) : named == format.name) return &format;
  }
  if (named.empty()) return nullptr;
  throw UsageError{concat("there is no format ", in_quotes(named), "; there are ", joined(import_format_names()))};
}

void check_options(ImportRequest const& request, ImportFormat const& format) {
  using Option = std::pair<std::string_view, bool>;
  for (auto const& [flag, is_absent] :
       {Option{"--device", request.device.empty()}, Option{"--time-unit", request.time_unit.empty()},
        Option{"--ignore", request.ignored.empty()}, Option{"--time-column", request.time_column.empty()},
        Option{"--candidate-columns", request.candidate_columns.empty()},
        Option{"--workload-columns", request.workload_columns.empty()},
        Option{"--device-columns", request.device_columns.empty()}}) {
    if (is_absent || format.options.find(flag) != std::string_view::npos) continue;
    throw UsageError{located(request.path, 0, concat(flag, " means nothing for the format ", format.name))};
  }
}

double microseconds_in(std::string_view unit) {
  auto const name = in_lower_case(unit);
  if (name == "ns" || name.starts_with("nano")) return 1e-3;
  if (name == "us" || name.starts_with("micros")) return 1;
  if (name == "ms" || name.starts_with("mil")) return 1e3;  // Kernel Tuner writes "miliseconds".
  if (name == "s" || name.starts_with("second")) return 1e6;
  return 0;
}

bool names_a_result(std::string_view column) {
  auto const name = in_lower_case(column);
  auto const has = [&](std::string_view part) { return name.find(part) != name.npos; };
  bool const ends_in_unit = name != "s" && microseconds_in(name.substr(name.rfind('_') + 1)) != 0;
  return ends_in_unit || has("latency") || has("duration") || has("flops") || has("gbps") || has("gb/s");
}

}  // namespace jarnevon::tools
