#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "context.hpp"

namespace jarnevon::cli {

struct ScheduleCommand {
  std::string graph;
  std::string device;
  std::string table;
  std::string profile;
  std::optional<int> streams;
  std::optional<std::size_t> workspace_bytes;
  double time_limit_s = 60;
  bool no_motion = false;
  std::string output;
  std::string header;
  std::string name = "embedded_plan";
  std::string svg;
  std::string check;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.description("Find the plan of least predicted time for a graph of operations");
    app.add_option("graph", graph, "The graph, as JSON")->required();
    app.add_option("--device", device, "The device to plan for, instead of the graph's");
    app.add_option("--table", table, "Measured times, which replace the cost model's");
    app.add_option("--profile", profile, "Call counts, for the blocks that give no frequency");
    app.add_option("--streams", streams, "The number of streams, instead of the graph's");
    app.add_option("--workspace-limit", workspace_bytes, "The workspace in bytes, instead of the graph's");
    app.add_option("--time-limit", time_limit_s, "Seconds after which the best plan so far is given (60)");
    app.add_flag("--no-motion", no_motion, "Keep every operation in its own block");
    auto* const save = app.add_option("-o,--output", output, "Save the plan as CSV");
    auto* const embed = app.add_option("--embed", header, "Save the plan as a C++ header");
    app.add_option("--name", name, "The header's variable, with its namespaces (embedded_plan)")->needs(embed);
    auto* const draw = app.add_option("--svg", svg, "Draw the plan as a timeline");
    auto* const as_json = app.add_flag("--json", json, "Print JSON");
    app.add_option("--check", check, "Only verify this saved plan against the graph")
        ->excludes(save, embed, draw, as_json);
    app.footer(
        "Examples:\n"
        "  jarnevon schedule examples/branches.graph.json --svg timeline.svg\n"
        "  jarnevon schedule solver.graph.json --table t.csv -o plan.csv\n"
        "  jarnevon schedule solver.graph.json --check plan.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
