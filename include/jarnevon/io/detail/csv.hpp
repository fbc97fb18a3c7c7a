#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/result.hpp>
#include <jarnevon/io/detail/csv_cells.hpp>
#include <jarnevon/io/detail/decimal_marks.hpp>
#include <jarnevon/io/detail/file.hpp>

// CSV as spreadsheets and people save it, one record a line. It is ours because loading a table may need no library.
namespace jarnevon::detail {

inline constexpr char const* import_hint = "; if another tool wrote it, `jarnevon import` converts it";

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;
inline constexpr char const* long_line_fault = "the line is longer than the limit of 1 MiB";

/// Gives the rows below a header. Title lines, blank rows and `#` comments are passed over, and a later header, as in
/// two concatenated files, replaces the earlier one. The header decides the separator: comma, semicolon or tab.
class CsvReader {
 public:
  /// A header is a line with all of the `landmarks` among its cells, in any letter case.
  CsvReader(std::string_view text, std::vector<std::string_view> landmarks)
      : lines_(text), landmarks_(std::move(landmarks)) {}

  /// Moves to the next row, which may have a `fault`.
  bool next() {
    new_header_ = false;
    while (lines_.next(line_)) {
      fault_.clear();
      if (line_is_too_long()) return refuse(long_line_fault);
      if (line_.find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
      bool const split = has_header() && split_cells(line_, separator_, cells_);
      if (is_comment(split && cells_.size() == header_.size())) continue;
      if (read_header()) {
        if (fault_.empty()) continue;
        return true;
      }
      if (!has_header()) {
        if (++title_lines_ > max_title_lines) return false;
        continue;
      }
      if (!split) return refuse("a quote is misplaced or not closed");
      while (cells_.size() > header_.size() && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() == header_.size()) return true;
      return refuse(concat("the row has ", std::to_string(cells_.size()), " cells, but the header has ",
                           std::to_string(header_.size())));
    }
    return false;
  }

  std::string const& fault() const { return fault_; }
  bool line_is_too_long() const { return line_.size() > max_line_bytes; }
  std::size_t line() const { return lines_.number(); }

  /// Whether the row's last cell is certain to be whole.
  bool row_ended() const { return lines_.ended() || line_.ends_with('"'); }

  bool has_header() const { return !header_.empty(); }
  bool has_new_header() const { return new_header_; }
  std::vector<std::string> const& header() const { return header_; }

  /// The position of a column, or `header().size()`.
  std::size_t column(std::string_view name) const { return position(header_, name); }

  /// Empty for a column that is not there.
  std::string_view operator[](std::size_t at) const { return at < cells_.size() ? std::string_view{cells_[at]} : ""; }
  std::string_view operator[](std::string_view name) const { return (*this)[column(name)]; }

  /// A cell with its decimal comma, if it is a number that has one, turned into a point.
  Result<std::string> with_decimal_point(std::string_view cell) { return decimal_marks_.with_point(cell); }

  /// A finite number that is not negative; 0 for an empty cell.
  Result<double> real(std::size_t at) {
    auto const text = with_decimal_point((*this)[at]);
    if (!text) return Error{text.error()};
    auto const value = text->empty() ? 0.0 : parse_number<double>(*text).value_or(-1);
    if (std::isfinite(value) && value >= 0) return value;
    return Error{concat(header_[at], " must be a number that is not negative, not ", in_quotes((*this)[at]))};
  }

  /// A whole number that is not negative, also when it is written "3.0"; 0 for an empty cell.
  Result<std::uint64_t> count(std::size_t at) {
    if (auto const exact = parse_number<std::uint64_t>((*this)[at])) return *exact;
    // "1.000" may be one or a thousand.
    auto const value = (*this)[at].ends_with(".000") || (*this)[at].ends_with(",000") ? Result<double>{0.5} : real(at);
    if (value && *value == std::floor(*value) && *value < 0x1p53) return static_cast<std::uint64_t>(*value);
    return Error{concat(header_[at], " must be a whole number from 0 to 2^64 - 1, not ", in_quotes((*this)[at]))};
  }

  /// What to say when there is no header.
  std::string missing_header() const {
    return concat("there is no header line with the column", landmarks_.size() > 1 ? "s " : " ", joined(landmarks_));
  }

 private:
  static constexpr int max_title_lines = 20;

  static std::size_t position(std::vector<std::string> const& names, std::string_view name) {
    std::size_t at = 0;
    while (at < names.size() && !equal_ignoring_case(names[at], name)) ++at;
    return at;
  }

  bool refuse(std::string cause) {
    fault_ = std::move(cause);
    return true;
  }

  /// A row that starts with a spreadsheet's #N/A, or with #1, is data.
  bool is_comment(bool fits_header) const {
    bool const could_be_cell = line_.size() > 1 && (is_digit(line_[1]) || to_lower(line_[1]) != line_[1]);
    return line_.starts_with('#') && !(fits_header && could_be_cell);
  }

  bool read_header() {
    auto const mark = landmarks_.front();
    auto const same = [](char left, char right) { return to_lower(left) == to_lower(right); };
    if (std::search(line_.begin(), line_.end(), mark.begin(), mark.end(), same) == line_.end()) return false;
    std::vector<std::string> names;
    for (char const separator : {',', ';', '\t'}) {
      auto const present = [&](std::string_view landmark) { return position(names, landmark) < names.size(); };
      if (!split_cells(line_, separator, names) || !std::ranges::all_of(landmarks_, present)) {
        continue;
      }
      // A row without a line end, followed by another file's header, is neither.
      if (has_header() && names.size() >= 2 * header_.size() - 1 && header_.size() > 1) return false;
      while (names.back().empty()) names.pop_back();
      if (names.size() > max_columns) return refuse("the header has more than the limit of 256 columns");
      for (std::size_t at = 0; at < names.size(); ++at) {
        if (!names[at].empty() && position(names, names[at]) != at) {
          return refuse(concat("the column ", in_quotes(names[at]), " appears twice"));
        }
      }
      header_ = std::move(names);
      if (std::exchange(separator_, separator) != separator) decimal_marks_ = DecimalMarks{lines_, separator};
      return new_header_ = true;
    }
    return false;
  }

  static constexpr std::size_t max_columns = 256;

  Lines lines_;
  std::vector<std::string_view> landmarks_;
  std::string_view line_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
  std::string fault_;
  char separator_ = ',';
  int title_lines_ = 0;
  bool new_header_ = false;
  DecimalMarks decimal_marks_;
};

}  // namespace jarnevon::detail
