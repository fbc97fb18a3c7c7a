#include "tools/tables/files.hpp"

#include <algorithm>
#include <span>
#include <string>

#include <jarnevon/table/detail/file/write.hpp>

namespace jarnevon::tools {

std::string read_text(std::string const& path) {
  auto file = read_file(path);
  if (!file.error.empty()) throw InputError{located(path, 0, file.error)};
  return std::move(file.text);
}

void write_text(std::string const& path, std::string const& text) { or_throw(FileUpdate{path}.commit(text)); }

Table open_table(Context const& context, std::string const& path, OnMalformed on_malformed) {
  auto read = read_table(path);
  if (!read.error.empty()) throw InputError{located(path, 0, read.error)};
  if (on_malformed == OnMalformed::refuse) or_throw(check_rewritable(path, read));
  constexpr std::size_t shown = 10;
  for (auto const& fault : std::span{read.malformed}.first(std::min(read.malformed.size(), shown))) {
    context.notice(located(path, fault.line, fault.cause + " (skipped)"));
  }
  if (read.malformed.size() > shown) {
    context.notice(concat(path, ": ", std::to_string(read.malformed.size() - shown), " more rows are malformed"));
  }
  read.table.normalize();
  read.table.path = path;
  return std::move(read.table);
}

void write_derived_table(std::string const& path, Table const& source, Table derived) {
  FileUpdate update{path};
  or_throw(update.state());
  // A table with classes is what an earlier run of the same command leaves.
  auto const present = read_table(path).table;
  auto const& rows = present.rows();
  if (std::none_of(rows.begin(), rows.end(), [](Row const& row) { return row.kind == RowKind::classes; })) {
    for (auto const& row : rows) {
      if (!row.is_timing() || !source.rows_of(row).empty()) continue;
      throw InputError{located(path, row.line,
                               concat("the output would replace this measurement, which ", source.path,
                                      " lacks; merge the tables first, or name another output"))};
    }
  }
  or_throw(update.commit(format_table(std::move(derived))));
}

}  // namespace jarnevon::tools
