#include <jarnevon/table/detail/validate.hpp>
#include <jarnevon/table/detail/write.hpp>

#include "field_order.hpp"
#include "inputs.hpp"
#include "table.hpp"

namespace jarnevon::cli {

using namespace detail;

int TableMergeCommand::run(Context const& context) const {
  Table sources;
  for (auto const& path : paths) sources.add(open_table(context, path, OnMalformed::refuse));

  auto const merge_into = [&](Table& table) {
    table.add(sources);
    unify(table);
    if (!drop_invalid) return;
    table.remove_if([&](Row const& row) {
      auto const* const tunable = row.kind == RowKind::measured ? context.find(row.operation) : nullptr;
      return tunable != nullptr && validate(row, *tunable->operation, row.toolchain).validity == Validity::invalid;
    });
  };
  if (output.empty()) {
    Table merged;
    merge_into(merged);
    context.out << format_table(std::move(merged));
  } else if (auto const error = update_table(output, merge_into); !error.empty()) {
    throw InputError{error};
  }
  return 0;
}

}  // namespace jarnevon::cli
