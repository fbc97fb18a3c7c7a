#pragma once

#include <string>

#include <jarnevon/table/detail/table.hpp>

#include "context.hpp"

namespace jarnevon::cli {

/// Replaces the classes of `rows`, and returns a line for each operation and device that has some now.
std::string fit_rows(Context const& context, detail::Table& rows);

struct FitCommand {
  std::string table;
  std::string output;

  template <class App>
  void declare(App& app) {
    app.description("Add classes, which serve workloads that were never measured");
    app.add_option("table", table, "The table; classes that it already has are replaced")->required();
    app.add_option("-o,--output", output, "The table to write; by default the same one");
    app.footer("Example:\n  jarnevon fit t.csv -o fitted.csv");
  }
  int run(Context const& context) const;
};

}  // namespace jarnevon::cli
