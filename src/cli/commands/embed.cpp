#include <string>

#include <jarnevon/table/detail/load.hpp>

#include "cli/command.hpp"
#include "tools/tables/embedded_header.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::cli {

namespace {

struct EmbedCommand {
  std::string table;
  std::string output;
  std::string name = "embedded_table";

  void declare(CLI::App& app) {
    app.description("Write a table as a header of constexpr data");
    app.add_option("table", table, "The table")->required();
    app.add_option("-o,--output", output, "The header to write")->required();
    app.add_option("--name", name, "The variable's name, with its namespaces (embedded_table)");
    app.footer("Example:\n  jarnevon embed t.csv -o table.hpp --name mylib::tuned");
  }

  int run(Context const& context, std::ostream& /*out*/) const {
    Output const header{output, FileKind::table_header};
    check_outputs({header}, {table});
    auto const loaded = load_rows(open_table(context, table, OnMalformed::refuse));
    write_text(header, or_throw<UsageError>(embed(loaded.packed(), name)));
    return 0;
  }
};

}  // namespace

void add_embed(CLI::App& app, Console& console) { add_command<EmbedCommand>(app, "embed", console); }

}  // namespace jarnevon::cli
