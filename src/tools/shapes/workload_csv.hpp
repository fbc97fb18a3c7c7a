#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/io/detail/csv.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// Appends "name=value" to a workload or an id. A number gets its one spelling, so that "1e3" and "1000.0" are one key.
inline void append_field(std::string& text, std::string_view name, std::string_view value) {
  auto const is_control = [](char character) { return static_cast<unsigned char>(character) < ' '; };
  if (name.find_first_of(";=") != std::string_view::npos || value.find(';') != std::string_view::npos ||
      std::any_of(name.begin(), name.end(), is_control) || std::any_of(value.begin(), value.end(), is_control)) {
    throw InputError{concat("a field may hold no ';' or control character, nor its name a '=': ",
                            in_quotes(concat(name, "=", value)))};
  }
  value = trim(value);
  auto const read = read_value(value);
  text += concat(text.empty() ? "" : ";", name, "=",
                 read.kind == FieldKind::symbol ? std::string{value} : format_value({.kind = read.kind}, read.word));
}

/// Notices a column of numbers with a stray "n/a" or "5 ms", which would otherwise turn it into a column of names. A
/// plain word such as "auto" may stand among numbers.
class ColumnWatch {
 public:
  void see(std::string const& name, std::string_view value, std::size_t line) {
    auto& column = columns_[name];
    auto const is_letter = [](char character) {
      return character == '_' || (to_lower(character) >= 'a' && to_lower(character) <= 'z');
    };
    if (read_value(value).kind != FieldKind::symbol) {
      column.has_numbers = true;
    } else if (column.stray.empty() &&
               (!std::all_of(value.begin(), value.end(), is_letter) || parse_number<double>(value))) {
      column.stray = concat(in_quotes(value), " on line ", std::to_string(line));
    }
    if (column.has_numbers && !column.stray.empty()) {
      throw InputError{concat("the column ", name, " holds numbers, but also ", column.stray)};
    }
  }

 private:
  struct Column {
    bool has_numbers = false;
    std::string stray;
  };
  std::map<std::string, Column> columns_;
};

/// Calls `visit(csv, workload)` for each row of a CSV file whose header has the `landmarks`. Every named column but the
/// `others` is a workload field, and an empty cell leaves its field out. An error gains the file and line.
template <class Visitor>
void for_each_workload_row(std::string const& path, std::string_view text,
                           std::vector<std::string_view> const& landmarks, std::vector<std::string> const& others,
                           Visitor const& visit) {
  CsvReader csv{text, landmarks};
  ColumnWatch watch;
  while (csv.next()) {
    try {
      if (!csv.fault().empty()) throw InputError{csv.fault()};
      std::string workload;
      for (std::size_t at = 0; at < csv.header().size(); ++at) {
        auto name = csv.header()[at];
        std::transform(name.begin(), name.end(), name.begin(), to_lower);
        auto const is_this = [&](std::string const& other) { return equal_ignoring_case(other, name); };
        if (name.empty() || csv[at].empty() || std::any_of(others.begin(), others.end(), is_this)) continue;
        auto const value = or_throw(csv.with_decimal_point(csv[at]));
        watch.see(name, value, csv.line());
        append_field(workload, name, value);
      }
      or_throw(split_assignments(workload));
      visit(csv, workload);
    } catch (InputError const& error) {
      throw InputError{located(path, csv.line(), error.what())};
    }
  }
  if (!csv.has_header()) throw InputError{located(path, 0, csv.missing_header() + import_hint)};
}

/// Whether the text has a CSV header with all of the `landmarks`.
inline bool has_header(std::string_view text, std::vector<std::string_view> const& landmarks) {
  CsvReader csv{text, landmarks};
  // A header that is at fault counts, so that reading the file then names the fault.
  while (csv.next()) {
    if (csv.has_header() || !csv.line_is_too_long()) return true;
  }
  return csv.has_header();
}

}  // namespace jarnevon::tools
