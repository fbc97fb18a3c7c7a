#include "fit.hpp"

#include <jarnevon/learn/detail/fit.hpp>
#include <jarnevon/table/detail/write.hpp>

#include "inputs.hpp"

namespace jarnevon::cli {

using namespace detail;

std::string fit_rows(Context const& context, Table& rows) {
  std::string fitted;
  refit(rows, context.known_operations(), [&](Timings const& timings) {
    context.notice("fitting " + describe(timings));
    fitted += describe(timings) + "\n";
  });
  return fitted;
}

int FitCommand::run(Context const& context) const {
  auto const fit = [&](Table& rows) {
    auto fitted = fit_rows(context, rows);
    if (fitted.empty()) throw InputError{located(table, 0, "the table has no valid time to learn from")};
    return fitted;
  };
  auto rows = open_table(context, table, OnMalformed::refuse);
  std::string fitted;
  if (output.empty() || output == table) {
    // Under the table's lock, so that rows which a tuner adds meanwhile are not lost.
    if (auto const error = update_table(table, [&](Table& current) { fitted = fit(current); }); !error.empty()) {
      throw InputError{error};
    }
  } else {
    fitted = fit(rows);
    write_text(output, format_table(std::move(rows)));
  }
  context.out << fitted;
  return 0;
}

}  // namespace jarnevon::cli
