#pragma once

#include <set>
#include <string>
#include <string_view>

#include <jarnevon/table/detail/atomic_file.hpp>
#include <jarnevon/table/detail/read.hpp>

namespace jarnevon::detail {

inline std::string_view extra_cell(std::string_view extra, std::string_view name) {
  while (!extra.empty()) {
    bool const found = take_until(extra, '\n') == name;
    if (auto const value = take_until(extra, '\n'); found) return value;
  }
  return "";
}

/// The file for `table`. The same rows give the same bytes, in whatever order they were added.
inline std::string format_table(Table table) {
  table.normalize();
  std::set<std::string_view> unknown_columns;
  for (auto const& row : table.rows()) {
    for (auto extra = row.extra; !extra.empty(); take_until(extra, '\n')) {
      unknown_columns.insert(take_until(extra, '\n'));
    }
  }
  std::string text;
  auto const put = [&](std::string_view cell) {
    append_cell(text, cell);
    text += ',';
  };
  for (auto const name : std::span{column_names}.first(std::size(column_names) - 1)) put(name);
  for (auto const name : unknown_columns) put(name);
  text += "schema_version\n";
  for (auto const& row : table.rows()) {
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
  return text;
}

/// Why rewriting a file would lose something that it holds; empty if it would not.
inline std::string rewrite_objection(std::string const& path, TableText const& read) {
  if (!read.error.empty()) return read.missing ? "" : located(path, 0, read.error);
  for (auto const& fault : read.malformed) {
    if (!fault.cut_short) {
      return located(path, fault.line, fault.cause + "; mend or delete this line, as a rewrite would lose it");
    }
  }
  return "";
}

/// Applies `edit(Table&)` to the table at `path`, or to an empty one, and saves it atomically. Writers take turns, so
/// none loses another's rows. Returns the error; empty on success.
template <class Edit>
std::string update_table(std::string const& path, Edit const& edit) {
  FileUpdate update{path};
  if (!update.error().empty()) return update.error();
  auto read = read_table(path);
  if (auto objection = rewrite_objection(path, read); !objection.empty()) return objection;
  read.table.normalize();
  edit(read.table);
  return update.commit(format_table(std::move(read.table)));
}

}  // namespace jarnevon::detail
