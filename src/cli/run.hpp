#pragma once

#include "decide.hpp"

namespace jarnevon::cli {

struct RunCommand {
  DecisionOptions decision;
  std::string device;

  template <class App>
  void declare(App& app) {
    app.description("Select a candidate, run it, and check its result against the reference");
    decision.declare(app);
    app.add_option("--device", device, "The number of a GPU; host32 or host64 in a host build");
    app.footer(
        "Examples:\n"
        "  jarnevon run reduce n=1000000\n"
        "  jarnevon run spmv --matrix A.mtx --table t.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
