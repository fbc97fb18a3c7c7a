#include <cmath>

#include "../output.hpp"
#include "../workload_csv.hpp"
#include "formats.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

std::string plain_text(Json const& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// Runs `read`, and names the place in any error.
template <class Read>
void reading(std::string const& place, Read const& read) {
  try {
    read();
  } catch (Json::exception const& error) {
    std::string_view cause = error.what();
    take_until(cause, ' ');  // The library's own error number.
    throw InputError{concat(place, ": ", cause)};
  } catch (InputError const& error) {
    throw InputError{concat(place, ": ", error.what())};
  }
}

Json parse_shallow(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, Json const&) {
    if (depth > 32) throw InputError{"the JSON nests deeper than the limit of 32"};
    return true;
  });
}

std::string size_workload(Json const& size) {
  std::string workload;
  auto const sizes = size.is_array() ? size : Json::array({size});
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    append_field(workload, i == 0 ? "size" : "size_" + std::to_string(i + 1), plain_text(sizes[i]));
  }
  return workload;
}

double microseconds_in(std::string unit) {
  std::transform(unit.begin(), unit.end(), unit.begin(), to_lower);
  if (unit == "ns" || unit.starts_with("nano")) return 1e-3;
  if (unit == "us" || unit.starts_with("micro")) return 1;
  if (unit == "ms" || unit.starts_with("mil")) return 1e3;  // Kernel Tuner writes "miliseconds".
  if (unit == "s" || unit.starts_with("second")) return 1e6;
  throw InputError{unit.empty() ? "the file gives no time unit; say which with --time-unit"
                                : concat(in_quotes(unit), " is not a time unit")};
}

/// Kernel Tuner marks a failed configuration with text or a huge number in place of its time.
ImportedTiming timing_in_ms(ImportedTiming timing, Json const& record, std::string const& objective) {
  double const time =
      record.contains(objective) && record.at(objective).is_number() ? record.at(objective).get<double>() : 0;
  bool const ok = time > 0 && time < 1e19 && !record.contains("__error__");
  timing.status = ok ? RowStatus::ok : RowStatus::crashed;
  timing.time_us = ok ? time * 1000 : 0;
  return timing;
}

ImportedTimings read_cache(Json const& file) {
  ImportedTimings imported{file.value("kernel_name", "")};
  auto const workload = file.contains("problem_size") ? size_workload(file.at("problem_size")) : "";
  for (auto const& entry : file.at("cache").items()) {
    reading("cache entry " + in_quotes(entry.key()), [&] {
      std::string id;
      for (auto const& name : file.at("tune_params_keys")) {
        append_field(id, plain_text(name), plain_text(entry.value().at(plain_text(name))));
      }
      imported.timings.push_back(timing_in_ms({file.value("device_name", ""), workload, id}, entry.value(), "time"));
    });
  }
  return imported;
}

double t4_time_us(Json const& result, std::string unit) {
  auto const objectives = result.value("objectives", Json::array());
  for (auto const& measurement : result.value("measurements", Json::array())) {
    bool const is_objective =
        std::find(objectives.begin(), objectives.end(), measurement.at("name")) != objectives.end();
    if (unit.empty() && is_objective) unit = measurement.value("unit", "");
  }
  auto const samples = result.at("times").at("runtimes").get<std::vector<double>>();
  double sum = 0;
  for (double const sample : samples) sum += sample;
  double const time = sum / static_cast<double>(samples.size()) * microseconds_in(unit);
  if (!(time > 0 && std::isfinite(time))) throw InputError{"its runtimes give no positive time"};
  return time;
}

ImportedTimings read_t4(ImportCommand const& command, Json const& file) {
  auto const unit =
      command.time_unit.empty() ? file.value("metadata", Json::object()).value("timeunit", "") : command.time_unit;
  ImportedTimings imported;
  for (auto const& result : file.at("results")) {
    reading("result " + std::to_string(imported.timings.size() + 1), [&] {
      // JSON objects have no order, so the id takes the names in sorted order.
      std::string id;
      for (auto const& [name, value] : result.at("configuration").get<std::map<std::string, Json>>()) {
        append_field(id, name, plain_text(value));
      }
      auto const verdict = result.at("invalidity").get<std::string>();
      auto const status = verdict == "correct"
                              ? (result.value("correctness", Json(1)) == 0 ? RowStatus::wrong : RowStatus::ok)
                          : verdict == "correctness" ? RowStatus::wrong
                          : verdict == "timeout"     ? RowStatus::timed_out
                                                     : RowStatus::crashed;
      imported.timings.push_back({"", "", id, status, status == RowStatus::ok ? t4_time_us(result, unit) : 0});
    });
  }
  return imported;
}

ImportedTimings read_wisdom(std::string const& path, std::string_view text) {
  ImportedTimings imported;
  Json header;
  Lines lines{text};
  for (std::string_view line; lines.next(line);) {
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    reading(path + ":" + std::to_string(lines.number()), [&] {
      auto const record = parse_shallow(line);
      if (record.contains("tunable_parameters")) {
        header = record;
        imported.operation = header.value("key", "");
        return;
      }
      auto const& names = header.at("tunable_parameters");
      if (record.at("config").size() != names.size()) {
        throw InputError{"config needs a value for each tunable parameter"};
      }
      std::string id;
      for (std::size_t i = 0; i < names.size(); ++i) {
        append_field(id, plain_text(names.at(i)), plain_text(record.at("config").at(i)));
      }
      auto const device = record.at("environment").at("device_name").get<std::string>();
      imported.timings.push_back(timing_in_ms({device, size_workload(record.at("problem_size")), id}, record,
                                              header.value("objective", "time")));
    });
  }
  return imported;
}

/// An interrupted Kernel Tuner leaves its cache open: after a record, with a comma or without.
std::string closed_cache(std::string_view text) {
  if (text.find("\"tune_params_keys\"") == std::string_view::npos || Json::accept(text)) return std::string{text};
  auto closed = concat(text.substr(0, text.size() - (text.ends_with(',') ? 1 : 0)), "}}");
  return Json::accept(closed) ? closed : std::string{text};
}

}  // namespace

std::optional<ImportedTimings> read_tuner_json(ImportCommand const& command, std::string_view text) {
  Lines lines{text};
  std::string_view first;
  while (lines.next(first) && (trim(first).empty() || trim(first).starts_with('#'))) {
  }
  if (!trim(first).starts_with('{')) return std::nullopt;
  if (first.find("\"tunable_parameters\"") != std::string_view::npos) return read_wisdom(command.path, text);
  ImportedTimings imported;
  reading(command.path, [&] {
    auto const file = parse_shallow(closed_cache(text.substr(0, text.find_last_not_of(" \t\r\n") + 1)));
    if (!file.contains("cache") && !file.contains("results")) {
      throw InputError{"this JSON is neither a Kernel Tuner cache nor T4 results"};
    }
    imported = file.contains("cache") ? read_cache(file) : read_t4(command, file);
  });
  return imported;
}

}  // namespace jarnevon::cli
