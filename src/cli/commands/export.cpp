#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "tools/import/moe_json.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::cli {

namespace {

struct ExportCommand {
  std::string table;
  std::string folder;
  ExportRequest request;

  void declare(CLI::App& app) {
    app.description("Write a table's choices as the fused-MoE files of vLLM and SGLang");
    app.add_option("table", table, "The table")->required();
    app.add_option("-o,--output", folder, "The folder for the files, whose names hold the shape and the device")
        ->required();
    app.add_option("--op", request.operation, "The operation, if the table has several");
    app.add_option("--device", request.device, "The device, if the table has several");
    app.add_option("--tokens", request.tokens, "Further numbers of tokens, which the classes answer")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(between(1));
    app.footer("Example:\n  jarnevon export moe.csv --tokens 3,6,12,768 -o configs");
  }

  int run(Context const& context, std::ostream& out) const {
    auto const files = export_moe_configs(context, open_table(context, table), request);
    std::filesystem::create_directories(folder);
    for (auto const& [name, text] : files) {
      auto const path = (std::filesystem::path{folder} / name).string();
      write_text(path, text);
      out << path << '\n';
    }
    return 0;
  }
};

}  // namespace

void add_export(CLI::App& app, Console& console) { add_command<ExportCommand>(app, "export", console); }

}  // namespace jarnevon::cli
