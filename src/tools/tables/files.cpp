#include "tools/tables/files.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "tools/tables/outputs.hpp"
#include "tools/tables/refit.hpp"

namespace jarnevon::tools {

namespace {

/// A tuner's new rows are of today's code, but an input's need not be. Only a program with the operation can tell.
void check_codes(Table const& output, Successors const& in_source) {
  for (auto const& row : output.rows()) {
    if (!row.is_timing() || row.doubtful || in_source.account_for(row, OtherCode::differs) ||
        !in_source.account_for(row))
      continue;
    if (is_other_code(fingerprint_of(row.operation), row.fingerprint)) continue;
    throw InputError{located(output.path, row.line,
                             "the output would replace this measurement, which is of other code than the input's and "
                             "may be the newer; use your tuner, name another output, or delete this one")};
  }
}

}  // namespace

std::string read_text(std::string const& path) {
  auto file = read_file(path);
  if (!file.error.empty()) throw InputError{located(path, 0, file.error)};
  return std::move(file.text);
}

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

void save_table(Context const& context, std::string const& path, std::function<void(Table&)> const& edit,
                MayDrop const& may_drop) {
  auto const edit_and_refit = [&](Table& table) {
    edit(table);
    refit_stale_classes(context, table);
  };
  or_throw(update_table(path, edit_and_refit, may_drop));
}

void write_derived_table(std::string const& path, Table const& source, Table derived) {
  Successors const in_source{source};
  bool const source_survives = source.path.empty() || !is_same_file(path, source.path);
  auto const can_be_made_again = [&](Row const& row) {
    return source_survives &&
           (row.kind == RowKind::classes ? in_source.has_classes_like(row) : in_source.account_for(row));
  };
  auto const replace = [&](Table& table) {
    check_codes(table, in_source);
    table = std::move(derived);
  };
  or_throw(update_table(path, replace, can_be_made_again));
}

}  // namespace jarnevon::tools
