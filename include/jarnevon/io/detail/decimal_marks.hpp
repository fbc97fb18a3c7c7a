#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/result.hpp>
#include <jarnevon/io/detail/csv_cells.hpp>
#include <jarnevon/io/detail/file.hpp>

namespace jarnevon::detail {

/// Reads the decimal commas of a spreadsheet's file. The mark in "1,200" or "1.200" may as well separate thousands, so
/// such a number is refused unless the file shows which it is.
class DecimalMarks {
 public:
  /// `rows` are the lines below the header.
  explicit DecimalMarks(Lines rows = Lines{""}, char separator = ',') : rows_(rows), separator_(separator) {}

  /// The cell with its decimal comma, if it is a number that has one, turned into a point.
  Result<std::string> with_point(std::string_view cell) {
    std::string text{cell};
    auto const mark = text.find_first_of(",.");
    if (mark == std::string::npos || !is_numeral(text)) return text;
    bool const has_two_marks = text.find_first_of(",.", mark + 1) != std::string::npos;
    if (could_group(cell.substr(0, mark + 4)) && (has_two_marks || (could_group(cell) && !is_decimal(text[mark])))) {
      return Error{
          concat(in_quotes(cell),
                 " is ambiguous: write numbers with a decimal point and no thousands separator, between commas")};
    }
    text[mark] = '.';
    return parse_number<double>(text) ? text : std::string{cell};
  }

 private:
  static bool is_numeral(std::string_view cell) { return cell.find_first_not_of("0123456789+-eE,.") == cell.npos; }

  static bool could_group(std::string_view numeral) {
    if (numeral.starts_with('-') || numeral.starts_with('+')) numeral.remove_prefix(1);
    auto const mark = numeral.find_first_of(",.");
    return mark >= 1 && mark <= 3 && numeral.size() == mark + 4 && numeral.front() != '0' &&
           std::ranges::all_of(numeral.end() - 3, numeral.end(), is_digit);
  }

  /// Between commas it is the point. Otherwise numbers such as "0,5" show it; if there are none, the point stands,
  /// except between semicolons, which is how locales with a decimal comma save.
  bool is_decimal(char mark) {
    if (separator_ == ',') return mark == '.';
    if (!shown_) shown_ = marks_shown();
    return shown_->empty() ? mark == '.' && separator_ != ';' : *shown_ == std::string(1, mark);
  }

  JARNEVON_COLD std::string marks_shown() {
    std::string marks;
    std::vector<std::string> cells;
    for (std::string_view line; marks.size() < 2 && rows_.next(line);) {
      if (!split_cells(line, separator_, cells)) continue;
      for (auto& cell : cells) {
        auto const at = cell.find_first_of(",.");
        if (at == std::string::npos || !is_numeral(cell) || could_group(cell)) continue;
        char const mark = std::exchange(cell[at], '.');
        if (parse_number<double>(cell) && marks.find(mark) == std::string::npos) marks += mark;
      }
    }
    return marks;
  }

  Lines rows_;
  char separator_;
  std::optional<std::string> shown_;
};

}  // namespace jarnevon::detail
