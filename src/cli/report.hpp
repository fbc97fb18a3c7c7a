#pragma once

#include <string>

#include "evaluate.hpp"

namespace jarnevon::cli {

struct ReportCommand {
  StudyOptions study;
  std::string output;

  template <class App>
  void declare(App& app) {
    app.description("Write one HTML page: who wins where, how well each selector does, and what to measure next");
    study.declare(app);
    app.add_option("-o,--output", output, "The page to write")->required();
    app.footer("Example:\n  jarnevon report t.csv --profile app.csv -o report.html");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
