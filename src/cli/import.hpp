#pragma once

#include <string>
#include <vector>

#include "context.hpp"

namespace jarnevon::cli {

struct ImportCommand {
  std::string path;
  std::string output;
  std::string operation;
  std::string device;
  std::string workload;
  std::string time_unit;
  std::vector<std::string> ignored;

  template <class App>
  void declare(App& app) {
    app.description("Turn other tools' results into a table, or their logs into a profile");
    app.add_option("file", path,
                   "For a table: a CSV of workload columns, candidate and time_us; a Kernel Tuner cache; T4 results; "
                   "Kernel Launcher wisdom. "
                   "For a profile: a hipblaslt-bench log; a hipBLASLt tuning file; TunableOp results; a CSV of "
                   "workload columns and calls")
        ->required();
    app.add_option("-o,--output", output, "The table to add to, or the profile to write")->required();
    app.add_option("--op", operation, "The operation's name; by default the kernel's, or the file's");
    app.add_option("--device", device, "A preset or any name; by default the one in the file");
    app.add_option("--workload", workload, "The problem, for a file that does not say: 'n=1000;type=f32'");
    app.add_option("--time-unit", time_unit, "ns, us, ms or s, for T4 results that do not say");
    app.add_option("--ignore", ignored, "Columns of a CSV file that are no part of the workload")
        ->delimiter(',')
        ->allow_extra_args(false);
    app.footer(
        "Examples:\n"
        "  jarnevon import timings.csv -o t.csv --op conv --device a100\n"
        "  jarnevon import hipblaslt.log -o profile.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
