#include <string>

#include "cli/options.hpp"
#include "tools/report/report.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::cli {

namespace {

struct ReportCommand {
  StudyOptions study;
  std::string output;

  void declare(CLI::App& app) {
    app.description("Write one HTML page: who wins where, how well each selector does, and what to measure next");
    study.declare(app);
    app.add_option("-o,--output", output, "The page to write")->required();
    app.footer("Example:\n  jarnevon report t.csv --profile app.csv -o report.html");
  }

  int run(Context const& context, std::ostream& /*out*/) const {
    Output const page{output, FileKind::report};
    check_outputs({page}, {study.table, study.request.profile});
    write_text(page, report(context, open_table(context, study.table), study.request));
    return 0;
  }
};

}  // namespace

void add_report(CLI::App& app, Console& console) { add_command<ReportCommand>(app, "report", console); }

}  // namespace jarnevon::cli
