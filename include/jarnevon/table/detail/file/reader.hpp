#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/read.hpp>

namespace jarnevon::detail {

class TableReader {
 public:
  explicit TableReader(std::string_view text)
      : csv_(text, {"schema_version", "kind", "candidate"}), blank_(trim(text).empty()) {}

  TableText read() && {
    // Each is kept for a message, so a file of rubbish must not be read to its end.
    constexpr std::size_t max_malformed = 100'000;
    while (csv_.next() && result_.malformed.size() < max_malformed) {
      if (csv_.has_new_header()) find_columns();
      if (auto fault = check_versioned_row(csv_, table_version)) {
        result_.malformed.push_back(*std::move(fault));
      } else if (auto const read = read_row(); !read) {
        result_.malformed.push_back({csv_.line(), read.error()});
      }
    }
    if (result_.malformed.size() == max_malformed) result_.error = "more than 100000 rows are malformed";
    if (!csv_.has_header() && !blank_) {
      result_.error = result_.malformed.empty() ? concat("not a table: ", csv_.missing_header(), import_hint)
                                                : result_.malformed.front().cause;
    }
    return std::move(result_);
  }

 private:
  std::size_t at(Column column) const { return positions_[static_cast<std::size_t>(column)]; }
  std::string_view cell(Column column) const { return csv_[at(column)]; }

  JARNEVON_COLD void find_columns() {
    for (std::size_t i = 0; i < positions_.size(); ++i) positions_[i] = csv_.column(column_names[i]);
    unknown_.clear();
    auto const& names = csv_.header();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() || parse_name<Column>(column_names, names[i])) continue;
      // Sorted by name, so that the order of the columns does not change a row.
      unknown_.insert(std::ranges::find_if(unknown_, [&](std::size_t j) { return names[j] > names[i]; }), i);
    }
  }

  Result<void> read_row() {
    auto const kind = parse_name<RowKind>(row_kind_names, cell(Column::kind));
    if (!kind) return Error{concat(in_quotes(cell(Column::kind)), " is not a kind of row")};
    Row row{.kind = *kind,
            .operation = cell(Column::operation),
            .device = cell(Column::device),
            .workload = cell(Column::workload),
            .candidate = cell(Column::candidate),
            .toolchain = cell(Column::toolchain),
            .data = cell(Column::data),
            .fingerprint = cell(Column::fingerprint),
            .line = csv_.line()};
    if (auto read = read_numbers(row); !read) return read;
    if (auto checked = check_required(row); !checked) return checked;
    extra_.clear();
    for (auto const column : unknown_) {
      if (!csv_[column].empty()) extra_ += concat(csv_.header()[column], "\n", csv_[column], "\n");
    }
    row.extra = extra_;
    result_.table.add(row);
    return {};
  }

  Result<void> read_numbers(Row& row) {
    auto const status =
        cell(Column::status).empty() ? RowStatus::ok : parse_name<RowStatus>(row_status_names, cell(Column::status));
    if (!status) {
      return Error{
          concat("status must be ok, wrong, crashed, timed-out, not-compiled, left-out, unchecked or won, not ",
                 in_quotes(cell(Column::status)))};
    }
    row.status = *status;
    for (auto const& [column, member] :
         {std::pair{Column::time_us, &Row::time_us}, std::pair{Column::spread_us, &Row::spread_us},
          std::pair{Column::margin_us, &Row::margin_us}}) {
      auto const value = csv_.real(at(column));
      if (!value) return Error{value.error()};
      row.*member = *value;
    }
    auto const revision = csv_.count(at(Column::revision));
    auto const runs = csv_.count(at(Column::runs));
    if (!revision || !runs) return Error{revision ? runs.error() : revision.error()};
    if (*revision > std::numeric_limits<int>::max()) return Error{"revision is too large"};
    row.revision = static_cast<int>(*revision);
    row.runs = *runs;
    return {};
  }

  static Result<void> check_assignments(std::string_view text) {
    auto const assignments = split_assignments(text);
    return assignments ? Result<void>{} : Error{assignments.error()};
  }

  Result<void> check_required(Row const& row) const {
    if (row.kind == RowKind::summary) {
      return cutoff_of(row) ? Result<void>{} : Error{"a summary row needs percent, threshold and shapes"};
    }
    auto const needed = [&](Column column) {
      switch (column) {
        case Column::operation: return row.kind != RowKind::device;
        case Column::workload: return row.kind == RowKind::buckets;
        case Column::device: return true;
        case Column::candidate: return row.is_timing() || row.kind == RowKind::suspect;
        case Column::revision: return row.kind == RowKind::measured;
        case Column::data: return row.kind == RowKind::classes || row.kind == RowKind::device;
        default: return false;
      }
    };
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      if (needed(static_cast<Column>(i)) && csv_[positions_[i]].empty()) {
        return Error{concat("a row of kind ", spelled(row.kind), " needs its ", column_names[i])};
      }
    }
    if (row.kind == RowKind::device) return check_assignments(row.data);
    if (row.kind == RowKind::buckets) return check_assignments(row.workload);
    if (!row.is_timing()) return {};
    if (at(Column::workload) == csv_.header().size()) return Error{"there is no workload column"};
    if (has_time(row.status) && row.time_us <= 0) return Error{"time_us must be above zero"};
    auto const& rows = result_.table.rows();
    bool const checked = !rows.empty() && rows.back().is_timing() && rows.back().workload == row.workload;
    return checked ? Result<void>{} : check_assignments(row.workload);
  }

  CsvReader csv_;
  bool blank_;
  std::array<std::size_t, std::size(column_names)> positions_ = {};
  std::vector<std::size_t> unknown_;
  std::string extra_;
  TableText result_;
};

JARNEVON_DEFINITION TableText parse_table(std::string_view text) {
  if (text.size() > max_file_bytes) return {.error = "the table is larger than the limit of 1024 MiB"};
  return TableReader{text}.read();
}

JARNEVON_DEFINITION TableText read_table(std::string const& path) {
  auto const file = read_file(path);
  return file.error.empty() ? parse_table(file.text) : TableText{.error = file.error, .missing = file.missing};
}

}  // namespace jarnevon::detail
