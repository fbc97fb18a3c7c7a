#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/llm_formats.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

std::string size_workload(Json const& size) {
  std::string workload;
  auto const sizes = size.is_array() ? size : Json::array({size});
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    append_field(workload, i == 0 ? "size" : "size_" + std::to_string(i + 1), plain_text(sizes[i]));
  }
  return workload;
}

double mean_of(Json const& samples) {
  auto const values = samples.get<std::vector<double>>();
  return std::accumulate(values.begin(), values.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(values.size(), 1));
}

/// Kernel Tuner and Kernel Launcher give milliseconds. They mark a failed configuration with text, NaN or a huge number
/// in place of its time or its score.
ImportedTiming timing_in_ms(ImportedTiming timing, Json const& record, std::string const& objective) {
  auto const marks_failure = [&](std::string const& key) {
    return record.contains(key) && !(record.at(key).is_number() && std::abs(record.at(key).get<double>()) < 1e19);
  };
  bool const has_time = record.contains("time") || record.contains("times");
  bool const score_failed = marks_failure(objective) && !(has_time && record.at(objective).is_null());
  if (!record.contains("__error__") && !marks_failure("time") && !score_failed) {
    if (!has_time) {
      throw InputError{objective == "time"
                           ? "it has no time"
                           : concat("it has no time, and the objective ", in_quotes(objective), " is not one")};
    }
    timing.time_us = 1000 * (record.contains("time") ? record.at("time").get<double>() : mean_of(record.at("times")));
  }
  if (timing.time_us <= 0) timing = {timing.device, timing.workload, timing.candidate, RowStatus::crashed};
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
      imported.timings.push_back(
          timing_in_ms({file.value("device_name", ""), workload, id}, entry.value(), file.value("objective", "time")));
    });
  }
  return imported;
}

/// A T4 result gives its time as a measurement, as samples, or both.
struct T4Time {
  double measured_us = 0;
  double sampled_us = 0;

  T4Time(Json const& result, std::string const& given_unit, std::string const& file_unit) {
    auto const objectives = result.value("objectives", Json::array());
    auto unit = file_unit;
    double measured = 0;
    for (auto const& measurement : result.value("measurements", Json::array())) {
      auto const name = plain_text(measurement.at("name"));
      auto const own_unit = plain_text(measurement.value("unit", Json("")));
      bool const is_objective = std::find(objectives.begin(), objectives.end(), Json(name)) != objectives.end();
      if (!equal_ignoring_case(name, "time") && !(is_objective && microseconds_in(own_unit) != 0)) continue;
      if (measurement.at("value").is_number()) measured = measurement.at("value").get<double>();
      if (microseconds_in(own_unit) != 0) unit = own_unit;
    }
    auto const scale = [&](std::string const& chosen) {
      auto const& name = given_unit.empty() ? chosen : given_unit;
      if (microseconds_in(name) != 0) return microseconds_in(name);
      throw InputError{name.empty() ? "the file gives no time unit; say which with --time-unit"
                                    : concat(in_quotes(name), " is not a time unit")};
    };
    measured_us = measured * scale(unit);
    sampled_us =
        mean_of(result.at("times").value("runtimes", Json::array())) * scale(file_unit.empty() ? unit : file_unit);
    if (!(time_us() > 0 && std::isfinite(time_us())))
      throw InputError{"it has no time measurement, and its runtimes give none"};
  }

  double time_us() const { return measured_us > 0 ? measured_us : sampled_us; }
  bool disagrees() const { return sampled_us > 0 && std::abs(std::log2(time_us() / sampled_us)) > 1; }
};

ImportedTimings read_t4(Context const& context, ImportRequest const& request, Json const& file) {
  auto const unit = file.value("metadata", Json::object()).value("timeunit", "");
  std::size_t disagreements = 0;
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
      imported.timings.push_back({"", "", id, status});
      if (status != RowStatus::ok) return;
      T4Time const time{result, request.time_unit, unit};
      imported.timings.back().time_us = time.time_us();
      disagreements += time.disagrees() ? 1 : 0;
    });
  }
  if (disagreements > 0) {
    context.notice(located(request.path, 0,
                           concat("in ", std::to_string(disagreements),
                                  " results the runtimes contradict the time measurement, which is used")));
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
      auto const record = Json::parse(PythonJson{line}.text);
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

}  // namespace

std::optional<ImportedTimings> read_tuner_json(Context const& context, ImportRequest const& request,
                                               std::string_view text) {
  Lines lines{text};
  std::string_view first;
  while (lines.next(first) && (trim(first).empty() || trim(first).starts_with('#'))) {
  }
  if (!trim(first).starts_with('{')) return std::nullopt;
  if (first.find("\"tunable_parameters\"") != std::string_view::npos) return read_wisdom(request.path, text);
  ImportedTimings imported;
  reading(request.path, [&] {
    PythonJson json{text};
    // An interrupted Kernel Tuner leaves its cache open, after a record or inside one.
    if (json.is_open && json.whole_records != 0 && text.find("\"tune_params_keys\"") != text.npos) {
      if (json.text.find('"', json.whole_records) != text.npos) {
        context.notice(located(request.path, 0, "the last record is cut short (skipped)"));
      }
      json.text.replace(json.whole_records, text.npos, "}}");
    }
    auto const file = Json::parse(json.text);
    imported = file.contains("cache")             ? read_cache(file)
               : file.contains("results")         ? read_t4(context, request, file)
               : file.contains("configs_timings") ? read_triton_cache(request, file)
                                                  : read_moe_configs(request, file);
  });
  return imported;
}

}  // namespace jarnevon::tools
