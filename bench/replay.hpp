#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/io/detail/csv.hpp>
#include <jarnevon/io/error.hpp>

#include "tools/evaluate/efficiency.hpp"

// Files of measured times: the workload's columns, `candidate` and `time_us`.
namespace replay {

namespace jv = jarnevon;

/// One workload, with the time of each candidate that was measured on it.
struct Workload {
  std::string where;  ///< The file and line of its first row.
  std::map<std::string, std::string> fields;
  std::map<std::string, double> time_us;

  [[noreturn]] void fail(std::string const& cause) const { throw jv::InputError{where + ": " + cause}; }

  std::string const& text(std::string const& column) const {
    auto const found = fields.find(column);
    if (found == fields.end()) fail("the file has no column '" + column + "'");
    return found->second;
  }
  std::int64_t count(std::string const& column) const {
    auto const number = jv::detail::parse_number<std::int64_t>(text(column));
    if (!number || *number < 0 || *number > std::int64_t{1} << 31) {
      fail(column + " must be a whole number from 0 to 2^31");
    }
    return *number;
  }
  double best_us() const {
    double best = INFINITY;
    for (auto const& [candidate, time] : time_us) best = std::min(best, time);
    return best;
  }
};

inline std::string lowered(std::string_view text) {
  std::string result{text};
  for (char& character : result) character = jv::detail::to_lower(character);
  return result;
}

/// The workloads of a file, with the candidates whose name starts with `prefix`.
inline std::vector<Workload> read(std::string const& path, std::string_view prefix) {
  auto const file = jv::detail::read_file(path);
  if (!file.error.empty()) throw jv::InputError{jv::detail::located(path, 0, file.error)};
  jv::detail::CsvReader reader{file.text, {"candidate", "time_us"}};
  std::map<std::map<std::string, std::string>, Workload> found;
  while (reader.next()) {
    Workload row{path + ":" + std::to_string(reader.line()), {}, {}};
    if (!reader.fault().empty()) row.fail(reader.fault());
    auto const time = reader.real(reader.column("time_us"));
    if (!time || *time == 0) row.fail(time ? "time_us must be more than 0" : time.error());
    auto const candidate = lowered(reader["candidate"]);
    if (!candidate.starts_with(prefix)) continue;
    for (std::size_t i = 0; i < reader.header().size(); ++i) {
      row.fields[lowered(reader.header()[i])] = lowered(reader[i]);
    }
    row.fields.erase("candidate");
    row.fields.erase("time_us");
    found.try_emplace(row.fields, row).first->second.time_us[candidate] = *time;
  }
  if (!reader.has_header()) throw jv::InputError{path + ": " + reader.missing_header()};
  if (found.empty()) throw jv::InputError{path + ": no row has a candidate that starts with " + std::string{prefix}};
  std::vector<Workload> workloads;
  for (auto& [fields, workload] : found) workloads.push_back(std::move(workload));
  return workloads;
}

/// Best measured time / chosen time, over workloads.
class Efficiency {
 public:
  void add(Workload const& workload, std::string const& chosen) {
    add(workload.best_us(), workload.time_us.at(chosen));
  }
  void add(double best_us, double chosen_us) { values_.push_back(best_us / chosen_us); }
  std::size_t size() const { return values_.size(); }

  double geomean() const { return jv::detail::summarise(values_).geomean; }
  std::string summary() const {
    auto const efficiency = jv::detail::summarise(values_);
    return "geomean=" + jv::detail::format_fixed(efficiency.geomean, 4) +
           " p5=" + jv::detail::format_fixed(efficiency.p5, 4);
  }

 private:
  std::vector<double> values_;
};

}  // namespace replay
