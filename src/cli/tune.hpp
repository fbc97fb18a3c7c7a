#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "context.hpp"

namespace jarnevon::cli {

struct TuneCommand {
  std::string operation;
  std::vector<std::string> fields;
  std::string matrix;
  std::string profile;
  double hot = 100;
  bool by_time = false;
  std::string output;
  std::string device;
  std::string shard;
  bool refresh = false;
  bool force = false;
  std::string budget;
  std::optional<int> top;
  int cold_iters = 1;
  std::optional<int> iters;
  std::optional<double> rotating_mib;
  double max_workspace_mib = 128;
  std::optional<double> timeout_s;

  template <class App>
  void declare(App& app) {
    app.description("Check and time candidates, and put the results in a table");
    app.add_option("operation", operation, "The operation; with --profile, tune only this one");
    app.add_option("fields", fields, "The workload, as NAME=VALUE");
    app.add_option("--matrix", matrix, "A Matrix Market file that gives the workload and its data");
    app.add_option("--profile", profile,
                   "Tune a profile's shapes, hottest first; or those of a CSV of workload columns");
    app.add_option("--hot", hot, "Only the shapes that make up this percentage (100)");
    app.add_flag("--by-time", by_time, "Rank the profile's shapes by predicted time, not by calls");
    app.add_option("-o,--output", output, "The table to add to; %r is the shard and %p the process id")
        ->required()
        ->take_last();
    app.add_option("--device", device, "The number of a GPU; host32 or host64 in a host build")->take_last();
    app.add_option("--shard", shard, "I/N for every Nth problem, or auto under mpirun or Slurm");
    app.add_flag("--refresh", refresh, "Measure aged rows again");
    app.add_flag("--force", force, "Measure even what has valid rows");
    app.add_option("--budget", budget, "Start no problem after this time: 90, 90s, 15m or 2h");
    app.add_option("--top", top, "Time only the scorer's best N, and the table's winner");
    app.add_option("--cold-iters", cold_iters, "Warm-up launches (1)");
    app.add_option("--iters", iters, "Timed launches for every candidate (adaptive)");
    app.add_option("--rotating", rotating_mib, "MiB of buffer copies to cycle through (512 on a GPU, else 0)");
    app.add_option("--max-workspace", max_workspace_mib, "Leave out candidates that need more MiB (128)");
    app.add_option("--timeout", timeout_s, "Seconds after which a launch counts as hung (20 on a GPU, else 120)");
    app.footer(
        "Examples:\n"
        "  jarnevon tune spmv --matrix A.mtx -o t.csv\n"
        "  jarnevon tune --profile app.csv --hot 99 --budget 30m -o t.csv\n"
        "  mpirun -n 8 jarnevon tune --profile app.csv --shard auto -o part-%r.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
