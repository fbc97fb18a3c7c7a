#pragma once

#include <set>
#include <string>
#include <string_view>

#include <jarnevon/io/detail/atomic_file.hpp>
#include <jarnevon/table/detail/file/read.hpp>

namespace jarnevon::detail {

inline std::string_view extra_cell(std::string_view extra, std::string_view name) {
  while (!extra.empty()) {
    bool const found = take_until(extra, '\n') == name;
    if (auto const value = take_until(extra, '\n'); found) return value;
  }
  return "";
}

/// The names of the columns that this release does not know. They stand before `schema_version`.
using UnknownColumns = std::set<std::string_view>;

inline UnknownColumns unknown_columns_of(std::span<Row const> rows) {
  UnknownColumns names;
  for (auto const& row : rows) {
    for (auto extra = row.extra; !extra.empty(); take_until(extra, '\n')) names.insert(take_until(extra, '\n'));
  }
  return names;
}

inline std::string format_header(UnknownColumns const& unknown_columns) {
  std::string text;
  for (auto const name : std::span{column_names}.first(std::size(column_names) - 1)) text += concat(name, ",");
  for (auto const name : unknown_columns) {
    append_cell(text, name);
    text += ',';
  }
  return text + "schema_version\n";
}

inline void append_rows(std::string& text, std::span<Row const> rows, UnknownColumns const& unknown_columns) {
  auto const put = [&](std::string_view cell) {
    append_cell(text, cell);
    text += ',';
  };
  for (auto const& row : rows) {
    for (auto const cell : {spelled(row.kind), row.operation, row.device, row.workload, row.candidate}) put(cell);
    put(row.kind == RowKind::measured || row.revision != 0 ? std::to_string(row.revision) : "");
    put(row.toolchain);
    put(row.is_timing() ? spelled(row.status) : "");
    for (double const time : {row.time_us, row.spread_us, row.margin_us}) put(time > 0 ? format_real(time) : "");
    put(row.runs > 0 ? std::to_string(row.runs) : "");
    put(row.data);
    for (auto const name : unknown_columns) put(extra_cell(row.extra, name));
    text += std::to_string(row.version()) + "\n";
  }
}

/// The file for `table`. The same rows give the same bytes, in whatever order they were added.
inline std::string format_table(Table table) {
  table.normalize();
  auto const unknown_columns = unknown_columns_of(table.rows());
  auto text = format_header(unknown_columns);
  append_rows(text, table.rows(), unknown_columns);
  return text;
}

/// Fails if rewriting a file would lose something that it holds.
inline Result<void> check_rewritable(std::string const& path, TableText const& read) {
  if (!read.error.empty() && !read.missing) return Error{located(path, 0, read.error)};
  for (auto const& fault : read.malformed) {
    if (fault.cut_short) continue;
    return Error{located(path, fault.line, fault.cause + "; mend or delete this line, as a rewrite would lose it")};
  }
  return {};
}

/// Applies `edit(Table&)` to the table at `path`, or to an empty one, and saves it atomically. Writers take turns, so
/// none loses another's rows.
template <class Edit>
Result<void> update_table(std::string const& path, Edit const& edit) {
  FileUpdate update{path};
  if (auto state = update.state(); !state) return state;
  auto read = read_table(path);
  if (auto rewritable = check_rewritable(path, read); !rewritable) return rewritable;
  read.table.normalize();
  edit(read.table);
  return update.commit(format_table(std::move(read.table)));
}

}  // namespace jarnevon::detail
