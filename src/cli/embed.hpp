#pragma once

#include <string>

#include "context.hpp"

namespace jarnevon::cli {

struct EmbedCommand {
  std::string table;
  std::string output;
  std::string name = "embedded_table";

  template <class App>
  void declare(App& app) {
    app.description("Write a table as a header of constexpr data");
    app.add_option("table", table, "The table")->required();
    app.add_option("-o,--output", output, "The header to write")->required();
    app.add_option("--name", name, "The variable's name, with its namespaces (embedded_table)");
    app.footer("Example:\n  jarnevon embed t.csv -o table.hpp --name mylib::tuned");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
