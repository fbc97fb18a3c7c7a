#pragma once

#include <optional>
#include <string>
#include <vector>

#include <jarnevon/runtime/detail/engine.hpp>
#include <jarnevon/table/detail/load.hpp>

#include "inputs.hpp"

namespace jarnevon::cli {

/// The options that `explain` and `run` share. Both decide through the engine that applications use, variables
/// included.
struct DecisionOptions {
  std::string operation;
  std::vector<std::string> fields;
  std::string matrix;
  std::vector<std::string> tables;
  bool siblings = false;
  RequirementOptions requirements;
  bool json = false;

  template <class App>
  void declare(App& app) {
    app.add_option("operation", operation, "The operation's name")->required();
    app.add_option("fields", fields, "The workload, as NAME=VALUE; fields left out take their defaults");
    app.add_option("--matrix", matrix, "A Matrix Market file that gives the workload");
    app.add_option("--table", tables, "A table; with several, the first that has a usable row decides")
        ->allow_extra_args(false);
    app.add_flag("--siblings", siblings, "Let rows of the same architecture with other compute units serve");
    requirements.declare(app);
    app.add_flag("--json", json, "Print JSON");
  }

  /// Shows each table's rows to `visit` on the way.
  template <class Visitor>
  SelectorOptions open_tables(Context const& context, Visitor const& visit) const {
    SelectorOptions options{.siblings = siblings};
    for (auto const& path : tables) {
      auto table = open_table(context, path);
      visit(table);
      options.tables.push_back(load_rows(std::move(table)));
    }
    return options;
  }
};

}  // namespace jarnevon::cli
