#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

// Two files may list the fields of one imported workload, or the parameters of one configuration, in two orders.
namespace jarnevon::tools {

/// Of a workload or an id. Parts without a value, such as a strategy's name, stay in front.
inline std::string in_name_order(std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) parts.push_back(trim(take_until(text, ';')));
  std::erase(parts, "");
  sort_by_key(parts, [](std::string_view part) { return part.find('=') == part.npos ? "" : take_until(part, '='); });
  return joined(parts, ";");
}

/// Gives the first spelling that it met for each workload or id of an operation. The texts must outlive it.
class FirstSpellings {
 public:
  std::string_view of(std::string_view operation, std::string_view text) {
    auto const [known, is_new] = by_text_[operation].try_emplace(text);
    if (is_new) known->second = by_meaning_.try_emplace({operation, in_name_order(text)}, text).first->second;
    return known->second;
  }

 private:
  std::map<std::string_view, std::unordered_map<std::string_view, std::string_view>> by_text_;
  std::map<std::pair<std::string_view, std::string>, std::string_view> by_meaning_;
};

/// `table`, with each imported workload and id spelled as it first is in `model`. Both are normalized, and so is the
/// result.
inline Table spelled_like(Table const& model, Table const& table) {
  FirstSpellings workloads;
  FirstSpellings ids;
  auto const respell = [&](Row row) {
    if (row.kind != RowKind::imported) return row;
    row.workload = workloads.of(row.operation, row.workload);
    row.candidate = ids.of(row.operation, row.candidate);
    return row;
  };
  for (auto const& row : model.rows()) respell(row);
  auto const stays = [&](Row const& row) { return respell(row).identity() == row.identity(); };
  auto respelled = table;
  if (!std::ranges::all_of(table.rows(), stays)) {
    respelled.remove_if([](Row const& row) { return row.kind == RowKind::imported; });
    for (auto const& row : table.rows()) {
      if (row.kind == RowKind::imported) respelled.add(respell(row));
    }
  }
  respelled.normalize();
  return respelled;
}

/// Normalizes rows that were gathered from several tables. The result does not depend on the tables' order.
inline void unify(Table& table) {
  table.normalize();
  table = spelled_like({}, table);
}

}  // namespace jarnevon::tools
