#pragma once

#include <string>

#include "inputs.hpp"

namespace jarnevon::cli {

struct RankCommand {
  std::string table;
  std::string workloads;
  std::string operation;
  std::string device;
  bool siblings = false;
  RequirementOptions requirements;

  template <class App>
  void declare(App& app) {
    app.description("Print the candidates for each workload of a CSV file, best first, as a selector ranks them");
    app.add_option("table", table, "The table")->required();
    app.add_option("workloads", workloads, "A CSV file with a column for each field")->required();
    app.add_option("--op", operation, "The operation, if the table has several");
    app.add_option("--device", device, "The device, if the table has several");
    app.add_flag("--siblings", siblings, "Let rows of the same architecture with other compute units serve");
    requirements.declare(app);
    app.footer(
        "Examples:\n  jarnevon rank t.csv shapes.csv\n  jarnevon rank t.csv shapes.csv --op spmv --device mi300x");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
