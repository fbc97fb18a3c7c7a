#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/python_json.hpp"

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
/// in place of its time or its score. There is one objective, or a list of them.
ImportedTiming timing_in_ms(ImportedTiming timing, Json const& record, Json const& objective) {
  auto const marks_failure = [&](Json const& name) {
    auto const value = record.value(plain_text(name), Json(0));
    if (value.is_string() && !is_not_finite(value) && parse_number<double>(plain_text(value)))
      throw InputError{concat("its ", plain_text(name), " is a number in quotes")};
    return !(value.is_number() && std::abs(value.get<double>()) < 1e19);
  };
  bool const has_time = record.contains("time") || record.contains("times");
  auto const score_failed = [&](Json const& name) {
    auto const score = record.value(plain_text(name), Json(0));
    return marks_failure(name) && !(has_time && (score.is_null() || is_not_finite(score)));
  };
  // Iterating over a JSON string gives that string.
  if (record.value("__error__", Json{}).is_null() && !marks_failure("time") &&
      std::none_of(objective.begin(), objective.end(), score_failed)) {
    if (!has_time) {
      throw InputError{objective.front() == "time" ? "it has no time"
                                                   : concat("it has no time, and the objective ",
                                                            in_quotes(plain_text(objective)), " is not one")};
    }
    timing.time_us = 1000 * (record.contains("time") ? record.at("time").get<double>() : mean_of(record.at("times")));
  }
  if (timing.time_us <= 0) timing = {timing.device, timing.workload, timing.candidate, RowStatus::crashed};
  return timing;
}

Json objective_of(Json const& header) {
  auto const objective = header.value("objective", Json{});
  return objective.empty() ? Json("time") : objective;
}

/// An interrupted Kernel Tuner leaves its cache open, after a record or inside one.
Json parse_cache(ImportSource const& source) {
  PythonJson json{source.text};
  if (json.is_open && json.whole_records != 0) {
    if (json.text.find('"', json.whole_records) != json.text.npos)
      source.notice(0, "the last record is cut short (skipped)");
    json.text.replace(json.whole_records, json.text.npos, "}}");
  }
  return parse_json(std::move(json.text));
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
      if (microseconds_in(chosen) != 0 && microseconds_in(chosen) != microseconds_in(name))
        throw InputError{concat("the file's times are in ", chosen, ", which --time-unit contradicts")};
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

RowStatus t4_status(Json const& result) {
  auto const verdict = result.at("invalidity").get<std::string>();
  if (verdict == "correct") return result.value("correctness", Json(1)) == 0 ? RowStatus::wrong : RowStatus::ok;
  if (verdict == "correctness") return RowStatus::wrong;
  return verdict == "timeout" ? RowStatus::timed_out : RowStatus::crashed;
}

ImportedTiming wisdom_timing(Json const& header, Json const& record) {
  auto const& names = header.at("tunable_parameters");
  if (record.at("config").size() != names.size()) throw InputError{"config needs a value for each tunable parameter"};
  std::string id;
  for (std::size_t i = 0; i < names.size(); ++i)
    append_field(id, plain_text(names.at(i)), plain_text(record.at("config").at(i)));
  auto const device = record.at("environment").at("device_name").get<std::string>();
  return timing_in_ms({device, size_workload(record.at("problem_size")), id}, record, objective_of(header));
}

}  // namespace

FileContents read_kernel_tuner_cache(ImportSource const& source) {
  FileContents contents;
  reading(source.request.path, [&] {
    auto const file = parse_cache(source);
    contents.operation = file.value("kernel_name", "");
    auto const workload = file.contains("problem_size") ? size_workload(file.at("problem_size")) : "";
    for (auto const& entry : file.at("cache").items()) {
      reading("cache entry " + in_quotes(entry.key()), [&] {
        std::string id;
        for (auto const& name : file.at("tune_params_keys"))
          append_field(id, plain_text(name), plain_text(entry.value().at(plain_text(name))));
        contents.timings.push_back(
            timing_in_ms({file.value("device_name", ""), workload, id}, entry.value(), objective_of(file)));
      });
    }
  });
  return contents;
}

FileContents read_t4_results(ImportSource const& source) {
  return read_json(source, [&](Json const& file) {
    auto const unit = file.value("metadata", Json::object()).value("timeunit", "");
    std::size_t disagreements = 0;
    FileContents contents;
    for (auto const& result : file.at("results")) {
      reading("result " + std::to_string(contents.timings.size() + 1), [&] {
        contents.timings.push_back({"", "", id_of_object(result.at("configuration")), t4_status(result)});
        if (contents.timings.back().status != RowStatus::ok) return;
        T4Time const time{result, source.request.time_unit, unit};
        contents.timings.back().time_us = time.time_us();
        disagreements += time.disagrees() ? 1 : 0;
      });
    }
    if (disagreements > 0) {
      source.notice(0, concat("in ", std::to_string(disagreements),
                              " results the runtimes contradict the time measurement, which is used"));
    }
    return contents;
  });
}

FileContents read_wisdom(ImportSource const& source) {
  FileContents contents;
  Json header;
  Lines lines{source.text};
  for (std::string_view line; lines.next(line);) {
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    reading(source.request.path + ":" + std::to_string(lines.number()), [&] {
      auto const record = parse_json(PythonJson{line}.text);
      if (!record.contains("tunable_parameters")) return contents.timings.push_back(wisdom_timing(header, record));
      if (!header.is_null() && record.value("key", "") != contents.operation)
        throw InputError{"this starts the wisdom of another kernel; give each its own file"};
      header = record;
      contents.operation = header.value("key", "");
    });
  }
  contents.used_lines = contents.timings.size();
  return contents;
}

}  // namespace jarnevon::tools
