#pragma once

#include "decide.hpp"

namespace jarnevon::cli {

struct ExplainCommand {
  DecisionOptions decision;
  std::string device;

  template <class App>
  void declare(App& app) {
    app.description("Print a decision, and every candidate's score or refusal");
    decision.declare(app);
    app.add_option("--device", device,
                   "A preset (mi300x) or a table's key; by default the table's only device, or this machine's");
    app.footer(
        "Examples:\n"
        "  jarnevon explain spmv rows=1000000 nnz=40000000 --device mi300x\n"
        "  jarnevon explain reduce n=65536 type=f64 --table production.csv --json");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
