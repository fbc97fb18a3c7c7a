#pragma once

#include <cstddef>
#include <string>

#include "context.hpp"

namespace jarnevon::cli {

/// The options that `evaluate` and `report` share.
struct StudyOptions {
  std::string table;
  std::string operation;
  std::string device;
  std::string profile;
  int folds = 5;

  template <class App>
  void declare(App& app) {
    app.add_option("table", table, "The table; it needs no classes")->required();
    app.add_option("--op", operation, "Only this operation");
    app.add_option("--device", device, "Only this device");
    app.add_option("--profile", profile, "A profile, or a CSV of workload columns and calls");
    app.add_option("--folds", folds, "Into how many parts the workloads are dealt, from 2 to 100 (5)");
  }
};

struct EvaluateCommand {
  StudyOptions study;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.description("Cross-validate the heuristic, the single best candidate, nearest neighbour and the classes");
    study.declare(app);
    app.add_flag("--json", json, "Print JSON");
    app.footer(
        "Efficiency is the best measured time over the chosen one.\n\n"
        "Examples:\n  jarnevon evaluate t.csv\n  jarnevon evaluate t.csv --op spmv --profile app.csv --json");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
