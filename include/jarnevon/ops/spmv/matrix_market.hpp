#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/result.hpp>
#include <jarnevon/io/detail/file.hpp>

namespace jarnevon {

/// A matrix in host memory.
struct CsrMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> row_offsets = {0};
  std::vector<std::int64_t> columns = {};
  std::vector<double> values = {};

  std::int64_t nnz() const { return row_offsets.back(); }
};

namespace detail {

class MatrixMarketReader {
 public:
  MatrixMarketReader(std::string_view text, std::string_view name, std::int64_t limit)
      : lines_(text), name_(name), limit_(limit) {}

  Result<CsrMatrix> read() {
    if (read_banner() && read_size() && read_entries()) return compress();
    return Error{located(name_, lines_.number(), cause_)};
  }

 private:
  struct Entry {
    std::int64_t row;
    std::int64_t column;
    double value;
  };

  template <class... Parts>
  bool fail(Parts const&... parts) {
    cause_ = concat(parts...);
    return false;
  }

  bool next_data_line(std::string_view& line) {
    while (lines_.next(line)) {
      line = trim(line);
      if (!line.empty() && line.front() != '%') return true;
    }
    return false;
  }

  bool read_banner() {
    std::string_view line;
    while (lines_.next(line) && trim(line).empty()) {
    }
    std::string banner{line.substr(0, 200)};
    std::transform(banner.begin(), banner.end(), banner.begin(), to_lower);
    line = banner;
    if (take_word(line) != "%%matrixmarket" || take_word(line) != "matrix") {
      return fail("not a Matrix Market file: it must start with '%%MatrixMarket matrix'");
    }
    if (auto const format = take_word(line); format != "coordinate") {
      return fail("the format is ", in_quotes(format), ", but only sparse 'coordinate' matrices are supported");
    }
    auto const field = take_word(line);
    if (field != "real" && field != "double" && field != "integer" && field != "pattern") {
      return fail(in_quotes(field), " matrices are not supported, only real, integer and pattern ones");
    }
    auto const symmetry = take_word(line);
    if (symmetry != "general" && symmetry != "symmetric" && symmetry != "skew-symmetric") {
      return fail("the symmetry is ", in_quotes(symmetry), ", but must be general, symmetric or skew-symmetric");
    }
    pattern_ = field == "pattern";
    mirror_ = symmetry == "general" ? 0 : symmetry == "symmetric" ? 1 : -1;
    return true;
  }

  bool read_integer(std::string_view& line, char const* what, std::int64_t min, std::int64_t max, std::int64_t& value) {
    auto const word = take_word(line);
    value = parse_number<std::int64_t>(word).value_or(-1);
    if (value >= min && value <= max) return true;
    if (word.empty()) return fail(what, " is missing");
    return fail(what, " must be a whole number from ", std::to_string(min), " to ", std::to_string(max), ", not ",
                in_quotes(word));
  }

  bool read_size() {
    std::string_view line;
    if (!next_data_line(line)) return fail("the size line is missing");
    if (!read_integer(line, "the number of rows", 0, std::numeric_limits<std::int64_t>::max(), matrix_.rows) ||
        !read_integer(line, "the number of columns", 0, std::numeric_limits<std::int64_t>::max(), matrix_.cols) ||
        !read_integer(line, "the number of entries", 0, static_cast<std::int64_t>(max_file_bytes), declared_)) {
      return false;
    }
    if (std::max(matrix_.rows, matrix_.cols) > limit_) {
      return fail("the matrix has more rows or columns than the limit of ", std::to_string(limit_));
    }
    if (!trim(line).empty()) return fail("the size line has more than three numbers");
    return mirror_ == 0 || matrix_.rows == matrix_.cols || fail("a symmetric matrix must be square");
  }

  bool read_entry(std::string_view line) {
    Entry entry{0, 0, 1};
    if (!read_integer(line, "the row", 1, matrix_.rows, entry.row) ||
        !read_integer(line, "the column", 1, matrix_.cols, entry.column)) {
      return false;
    }
    if (!pattern_) {
      auto const word = take_word(line);
      auto const value = parse_number<double>(word);
      if (!value) {
        return word.empty() ? fail("the value is missing") : fail("the value ", in_quotes(word), " is not a number");
      }
      entry.value = *value;
    }
    if (!trim(line).empty()) return fail("unexpected ", in_quotes(trim(line)), " after the entry");
    if (mirror_ < 0 && entry.row == entry.column && entry.value != 0) {
      return fail("a skew-symmetric matrix has a zero diagonal");
    }
    entries_.push_back({entry.row - 1, entry.column - 1, entry.value});
    if (mirror_ != 0 && entry.row != entry.column) {
      entries_.push_back({entry.column - 1, entry.row - 1, mirror_ * entry.value});
    }
    return true;
  }

  bool read_entries() {
    std::string_view line;
    for (std::int64_t count = 0; count < declared_; ++count) {
      if (!next_data_line(line)) {
        return fail("the file ends after ", std::to_string(count), " of ", std::to_string(declared_), " entries");
      }
      if (!read_entry(line)) return false;
    }
    return !next_data_line(line) || fail("there are more entries than the ", std::to_string(declared_), " declared");
  }

  CsrMatrix compress() {
    std::stable_sort(entries_.begin(), entries_.end(), [](Entry const& left, Entry const& right) {
      return left.row != right.row ? left.row < right.row : left.column < right.column;
    });
    matrix_.row_offsets.assign(static_cast<std::size_t>(matrix_.rows) + 1, 0);
    for (auto const& entry : entries_) {
      ++matrix_.row_offsets[static_cast<std::size_t>(entry.row) + 1];
      matrix_.columns.push_back(entry.column);
      matrix_.values.push_back(entry.value);
    }
    std::partial_sum(matrix_.row_offsets.begin(), matrix_.row_offsets.end(), matrix_.row_offsets.begin());
    return std::move(matrix_);
  }

  Lines lines_;
  std::string_view name_;
  std::int64_t limit_;
  std::string cause_;
  bool pattern_ = false;
  int mirror_ = 0;  ///< The factor of an entry's mirror image; 0 if it has none.
  std::int64_t declared_ = 0;
  std::vector<Entry> entries_;
  CsrMatrix matrix_;
};

}  // namespace detail

/// Reads a Matrix Market coordinate file: real, integer or pattern; general, symmetric or skew-symmetric. Symmetric
/// entries are mirrored. Explicit zeros and repeated entries are kept. An error names the file, line and cause.
/// A matrix with more than `max_dimension` rows or columns is refused before it takes any memory.
inline Result<CsrMatrix> read_matrix_market(std::string const& path, std::int64_t max_dimension = 300'000'000) {
  auto const file = detail::read_file(path);
  if (!file.error.empty()) return Error{detail::located(path, 0, file.error)};
  return detail::MatrixMarketReader{file.text, path, max_dimension}.read();
}

}  // namespace jarnevon
