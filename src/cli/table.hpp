#pragma once

#include <string>
#include <vector>

#include "context.hpp"

namespace jarnevon::cli {

struct TableShowCommand {
  std::vector<std::string> paths;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.description("Print each problem's winner and its lead");
    app.add_option("tables", paths, "The tables")->required();
    app.add_flag("--json", json, "Print JSON");
    app.footer("Example:\n  jarnevon table show t.csv");
  }
  int run(Context const& context) const;
};

struct TableCheckCommand {
  std::vector<std::string> paths;
  std::string toolchain;
  std::string shapes;
  std::string operation;
  std::string device;
  double hot = 100;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.description("Validate every row; exit with 1 if any is invalid or malformed, or classes are stale");
    app.add_option("tables", paths, "The tables")->required();
    app.add_option("--toolchain", toolchain,
                   "Rows from any other are aged; by default this program's, for rows of its backend");
    app.add_option("--covers", shapes,
                   "Also fail unless valid rows serve the shapes of this profile or CSV of workload columns");
    app.add_option("--hot", hot, "Only the shapes that make up this percentage must be covered (100)");
    app.add_option("--op", operation, "The operation that a CSV of shapes is about");
    app.add_option("--device", device,
                   "The device that must be covered; by default the table's only one, or this machine's");
    app.add_flag("--json", json, "Print JSON");
    app.footer(
        "Examples:\n  jarnevon table check t.csv\n  jarnevon table check t.csv --covers shapes.csv --op reduce "
        "--device mi300x");
  }
  int run(Context const& context) const;
};

struct TableMergeCommand {
  std::vector<std::string> paths;
  std::string output;
  bool drop_invalid = false;

  template <class App>
  void declare(App& app) {
    app.description("Join tables; any order gives the same bytes");
    app.add_option("tables", paths, "The tables")->required();
    app.add_option("-o,--output", output, "The table to add them to; standard output by default");
    app.add_flag("--drop-invalid", drop_invalid, "Leave out the rows that are invalid for this program");
    app.footer("Example:\n  jarnevon table merge part-*.csv -o t.csv");
  }
  int run(Context const& context) const;
};

struct TableDiffCommand {
  std::string before;
  std::string after;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.description("Print the problems whose winner changed, and by how much");
    app.add_option("before", before, "The older table")->required();
    app.add_option("after", after, "The newer table")->required();
    app.add_flag("--json", json, "Print JSON");
    app.footer("Example:\n  jarnevon table diff released.csv retuned.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
