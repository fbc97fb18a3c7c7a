#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "context.hpp"

namespace jarnevon::cli {

/// The profiles that `show` and `merge` add up, and how.
struct ProfileSources {
  std::vector<std::string> paths;
  std::vector<std::uint64_t> weights;
  std::vector<double> cutoffs;
  std::string operation;
  std::vector<std::string> ignored;
  bool by_time = false;
  std::string table;
  std::string device;
  bool json = false;

  template <class App>
  void declare(App& app) {
    auto const list = [](auto* option) { option->delimiter(',')->allow_extra_args(false); };
    app.add_option("profiles", paths, "Profiles, or CSV files of workload columns and calls")->required();
    list(app.add_option("--weights", weights, "A whole factor for each profile: 3,1"));
    list(app.add_option("--cutoffs", cutoffs, "The percentages to summarise: 50,90"));
    app.add_option("--op", operation, "The operation that a CSV file is about");
    list(app.add_option("--ignore", ignored, "Columns of a CSV file that are no part of the workload"));
    app.add_flag("--by-time", by_time, "Weight each shape by its measured or predicted time");
    app.add_option("--table", table, "Measured times for --by-time");
    app.add_option("--device", device, "The device to predict times for");
    app.add_flag("--json", json, "Print JSON");
  }
};

struct ProfileShowCommand {
  ProfileSources sources;

  template <class App>
  void declare(App& app) {
    app.description("Print the summary, and what tuning each cutoff would cost");
    sources.declare(app);
    app.footer(
        "Examples:\n"
        "  jarnevon profile show app.csv --device mi300x\n"
        "  jarnevon profile show shapes.csv --ignore model --cutoffs 50,90 --json");
  }
  int run(Context const& context) const;
};

struct ProfileMergeCommand {
  ProfileSources sources;
  std::string output;

  template <class App>
  void declare(App& app) {
    app.description("Add profiles up; any order gives the same bytes");
    sources.declare(app);
    app.add_option("-o,--output", output, "The profile to write; standard output by default");
    app.footer("Example:\n  jarnevon profile merge training.csv inference.csv --weights 1,20 -o all.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
