#include "tools/tables/refit.hpp"

#include <algorithm>

#include <jarnevon/table/detail/classes/reader.hpp>

#include "tools/fit/fit.hpp"

namespace jarnevon::tools {

namespace {

void fit_only(Context const& context, Table& table, RowGroup const& group, Table const* others) {
  fit(context, table,
      {.others = others, .device = others != nullptr ? std::string{group.device} : "", .only = {group}});
}

}  // namespace

std::vector<RowGroup> groups_that_borrowed(Table const& table) {
  std::vector<RowGroup> groups;
  for (auto const& stored : read_classes(table)) {
    bool const borrowed = stored.model.start.starts_with("measurements");
    if (borrowed && std::ranges::count(groups, stored.group) == 0) groups.push_back(stored.group);
  }
  return groups;
}

bool refit_from_other_devices(Context const& context, Table& table, RowGroup const& group) {
  auto others = table;
  others.remove_if([&](Row const& row) {
    return row.kind != group.kind || row.operation != group.operation || row.device == group.device;
  });
  if (std::ranges::none_of(others.rows(), serves, &Row::status)) return false;
  fit_only(context, table, group, &others);
  return true;
}

void refit_stale_classes(Context const& context, Table& table) {
  table.normalize();
  auto const borrowed = groups_that_borrowed(table);
  std::vector<RowGroup> stale;
  for (auto const& stored : read_classes(table)) {
    bool const has_changed = stored.fault.empty() && stored.fingerprint != fingerprint_of(table, stored.group);
    if (has_changed && std::ranges::count(stale, stored.group) == 0) stale.push_back(stored.group);
  }
  for (auto const& group : stale) {
    if (std::ranges::count(borrowed, group) == 0) {
      fit_only(context, table, group, nullptr);
    } else if (!refit_from_other_devices(context, table, group)) {
      context.notice(concat("the classes of ", group.operation, " on ", group.device,
                            " began from another table, and their rows have changed; run `fit --from` again"));
    }
  }
}

}  // namespace jarnevon::tools
