#include <string>
#include <vector>

#include <jarnevon/table/detail/file/write.hpp>

#include "cli/command.hpp"
#include "tools/fit/fit.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::cli {

namespace {

struct FitCommand {
  std::string table;
  std::string output;

  void declare(CLI::App& app) {
    app.description("Add classes, which serve workloads that were never measured");
    app.add_option("table", table, "The table; classes that it already has are replaced")->required();
    app.add_option("-o,--output", output, "The table to write; by default the same one");
    app.footer("Example:\n  jarnevon fit t.csv -o fitted.csv");
  }

  int run(Context const& context, std::ostream& out) const {
    check_outputs({{output, FileKind::table}}, {table});
    std::vector<std::string> fitted;
    auto const fit_rows = [&](Table& rows) {
      fitted = fit(context, rows);
      if (fitted.empty()) throw InputError{located(table, 0, "the table has no valid time to learn from")};
    };
    auto rows = open_table(context, table, OnMalformed::refuse);
    if (output.empty() || is_same_file(output, table)) {
      // Under the table's lock, so that rows which a tuner adds meanwhile are not lost.
      or_throw(update_table(table, fit_rows));
    } else {
      fit_rows(rows);
      write_derived_table(output, rows, rows);
    }
    for (auto const& line : fitted) out << line << '\n';
    return 0;
  }
};

}  // namespace

void add_fit(CLI::App& app, Console& console) { add_command<FitCommand>(app, "fit", console); }

}  // namespace jarnevon::cli
