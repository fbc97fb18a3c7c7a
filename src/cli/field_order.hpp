#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/detail/table.hpp>
#include <jarnevon/tune/error.hpp>

// An imported workload lists its fields in the order of its file's columns, so two files may spell it in two ways.
namespace jarnevon::cli {

inline std::string in_name_order(std::string_view workload) {
  using namespace detail;
  auto fields = or_throw(split_assignments(workload));
  std::ranges::sort(fields, {}, &Assignment::name);
  std::string sorted;
  for (auto const& field : fields) sorted += concat(sorted.empty() ? "" : ";", field.name, "=", field.value);
  return sorted;
}

/// `table`, with each imported workload spelled as it first is in `model`. Both are normalized, and so is the result.
inline detail::Table spelled_like(detail::Table const& model, detail::Table const& table) {
  using namespace detail;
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
inline void unify(detail::Table& table) {
  table.normalize();
  table = spelled_like({}, table);
}

}  // namespace jarnevon::cli
