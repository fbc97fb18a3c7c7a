#include <string>
#include <vector>

#include <jarnevon/table/detail/file/write.hpp>

#include "cli/command.hpp"
#include "tools/fit/fit.hpp"
#include "tools/import/import.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::cli {

namespace {

struct FitCommand {
  std::string table;
  std::string output;
  std::vector<std::string> from;
  std::string device;

  void declare(CLI::App& app) {
    app.description("Add classes, which serve workloads that were never measured");
    app.add_option("table", table, "The table; classes that it already has are replaced")->required();
    app.add_option("-o,--output", output, "The table to write; by default the same one");
    auto* const others =
        app.add_option("--from", from, "A table whose devices are the starting point")->allow_extra_args(false);
    app.add_option("--device", device, "Make classes for this device too, although it has no rows")->needs(others);
    app.footer("Examples:\n  jarnevon fit t.csv -o fitted.csv\n  jarnevon fit mi355x.csv --from mi300x.csv");
  }

  int run(Context const& context, std::ostream& out) const {
    check_outputs({{output, FileKind::table}}, {table});
    Table others;
    for (auto const& path : from) {
      if (!is_same_file(path, table) && is_same_file(path, output))
        throw UsageError{concat(output, " is started from, so the output must be another file")};
      others.add(open_timings(context, path));
    }
    others.normalize();
    std::vector<Fitted> fitted;
    auto const fit_rows = [&](Table& rows) {
      fitted = fit(context, rows, {from.empty() ? nullptr : &others, device_label(device)});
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
    for (auto const& one : fitted) {
      out << one.description << '\n';
      if (one.scorer || !from.empty()) out << "  " << verdict_of(one) << '\n';
      if (!from.empty() && !one.start.starts_with("measurements"))
        context.notice("--from had no times that were of use for " + one.description);
    }
    return 0;
  }
};

}  // namespace

void add_fit(CLI::App& app, Console& console) { add_command<FitCommand>(app, "fit", console); }

}  // namespace jarnevon::cli
