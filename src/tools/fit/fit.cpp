#include "tools/fit/fit.hpp"

#include <string>
#include <vector>

#include <jarnevon/table/detail/classes/rows.hpp>

#include "tools/fit/evidence.hpp"

namespace jarnevon::tools {

std::vector<std::string> fit(Context const& context, Table& table) {
  table.remove_if([](Row const& row) { return row.kind == RowKind::classes; });
  table.normalize();
  std::vector<std::string> fitted;
  Table classes;
  for (auto const& timings : all_timings(table, context.known_operations())) {
    context.notice("fitting " + fitted.emplace_back(describe(timings)));
    classes.add(class_rows(table, timings.group, fit_classes(timings), timings.size()));
  }
  table.add(classes);
  table.normalize();
  return fitted;
}

}  // namespace jarnevon::tools
