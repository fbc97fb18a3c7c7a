#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "context.hpp"

namespace jarnevon::cli {

struct PruneCommand {
  std::string table;
  std::optional<std::int64_t> keep;
  std::string bytes;
  std::optional<double> efficiency;
  std::string profile;
  std::string objective;
  double floor = 0;
  double hot = 99;
  std::vector<std::string> required;
  std::string operation;
  std::vector<std::string> devices;
  std::vector<std::string> objects;
  std::vector<std::string> kernel_rules;
  double time_limit_s = 30;
  double gap_percent = 0;
  std::string output;
  std::string lp_file;
  bool json = false;

  template <class App>
  void declare(App& app) {
    auto const add_repeatable = [&](char const* name, std::vector<std::string>& values, char const* help) {
      app.add_option(name, values, help)->allow_extra_args(false);
    };
    app.description("Find the best few candidates to ship, with a proof");
    app.add_option("table", table, "The table")->required();
    app.add_option("--keep", keep, "At most this many candidates, the general ones included");
    app.add_option("--bytes", bytes, "At most this much code, such as 500000, 200K or 2M; needs --objects");
    app.add_option("--efficiency", efficiency, "The fewest candidates that reach this, such as 0.98");
    app.add_option("--profile", profile, "Weigh the workloads by this profile's calls");
    app.add_option("--objective", objective, "geomean, or time (the default with --profile)");
    app.add_option("--floor", floor, "The least efficiency of any hot shape, such as 0.8");
    app.add_option("--hot", hot, "The percentage of the profile's calls that its hot shapes make (99)");
    add_repeatable("--require", required, "A candidate to keep in any case");
    app.add_option("--op", operation, "Only this operation (each in turn)");
    add_repeatable("--device", devices, "A device that the set must serve (all of the table's)");
    app.add_option("--objects", objects, "Objects, libraries or programs that hold the candidates' kernels");
    add_repeatable("--kernel", kernel_rules, "How a strategy's kernels are named: 'tiled=gemm<{tile_m}, {tile_n}, *>'");
    app.add_option("--time-limit", time_limit_s, "Seconds after which the best set so far is the answer (30)");
    app.add_option("--gap", gap_percent, "Stop once no set can be better by this percentage (0)");
    app.add_option("-o,--output", output, "Write the table with only the kept candidates, and new classes");
    app.add_option("--write-lp", lp_file, "Write the integer program for another solver");
    app.add_flag("--json", json, "Print JSON");
    app.footer(
        "Examples:\n"
        "  jarnevon prune t.csv --keep 12 -o shipped.csv\n"
        "  jarnevon prune t.csv --efficiency 0.98 --profile app.csv --floor 0.8\n"
        "  jarnevon prune t.csv --bytes 200K --objects wide.o");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
