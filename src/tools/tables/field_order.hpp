#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

// An imported workload lists its fields in the order of its file's columns, so two files may spell it in two ways.
namespace jarnevon::tools {

inline std::string in_name_order(std::string_view workload) {
  auto fields = or_throw(split_assignments(workload));
  std::sort(fields.begin(), fields.end(), [](auto const& left, auto const& right) { return left.name < right.name; });
  std::string sorted;
  for (auto const& field : fields) sorted += concat(sorted.empty() ? "" : ";", field.name, "=", field.value);
  return sorted;
}

/// `table`, with each imported workload spelled as it first is in `model`. Both are normalized, and so is the result.
inline Table spelled_like(Table const& model, Table const& table) {
  auto const key_of = [](Row const& row) { return std::pair{row.operation, in_name_order(row.workload)}; };
  std::map<std::pair<std::string_view, std::string>, std::string_view> spellings;
  model.for_each_problem([&](std::span<Row const> rows) {
    if (rows.front().kind == RowKind::imported) spellings.emplace(key_of(rows.front()), rows.front().workload);
  });
  auto respelled = table;
  respelled.remove_if([](Row const& row) { return row.kind == RowKind::imported; });
  table.for_each_problem([&](std::span<Row const> rows) {
    if (rows.front().kind != RowKind::imported) return;
    auto const spelling = spellings.emplace(key_of(rows.front()), rows.front().workload).first->second;
    for (auto row : rows) {
      row.workload = spelling;
      respelled.add(row);
    }
  });
  respelled.normalize();
  return respelled;
}

/// Normalizes rows that were gathered from several tables. The result does not depend on the tables' order.
inline void unify(Table& table) {
  table.normalize();
  table = spelled_like({}, table);
}

}  // namespace jarnevon::tools
