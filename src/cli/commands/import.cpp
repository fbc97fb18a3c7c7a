#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "tools/import/import.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::cli {

namespace {

std::string what_was_read(Imported const& imported) {
  using std::to_string;
  auto text = concat("read ", to_string(imported.files), imported.files == 1 ? " file as " : " files as ",
                     joined(imported.formats));
  if (imported.used_lines > 0)
    text +=
        concat(": used ", to_string(imported.used_lines), " lines, and skipped ", to_string(imported.skipped_lines));
  return text;
}

/// It names the fields, so that a column of remarks does not become one unseen.
std::string what_was_found(Imported const& imported) {
  std::set<std::string> fields;
  auto const note_fields = [&](std::string_view workload) {
    for (auto const& field : or_throw(split_assignments(workload))) fields.emplace(field.name);
  };
  imported.rows.for_each_problem([&](std::span<Row const> rows) { note_fields(rows.front().workload); });
  for (auto const& entry : imported.profile.shapes) note_fields(entry.first.workload);
  auto const& rows = imported.rows.rows();
  auto text = rows.empty() ? concat("the calls of ", std::to_string(imported.profile.shapes.size()), " shapes")
                           : concat(std::to_string(rows.size()), " rows");
  if (auto const failures = std::ranges::count_if(rows, is_failure, &Row::status); failures > 0)
    text += concat(" (", std::to_string(failures), " of them failures)");
  return fields.empty() ? text : concat(text, " with the fields ", joined(fields));
}

struct ImportCommand {
  ImportRequest request;
  std::vector<std::string> paths;
  std::string output;

  void declare(CLI::App& app) {
    auto const add_columns = [&](std::string const& flag, std::vector<std::string>& names, std::string const& help) {
      app.add_option(flag, names, help)->delimiter(',')->allow_extra_args(false);
    };
    app.description("Turn other tools' results into a table, or their logs into a profile");
    app.add_option("files", paths, "Files, which may be gzipped, or folders of them")->required();
    app.add_option("-o,--output", output, "The table or profile to add to")->required();
    app.add_option("--format", request.format,
                   concat("One of ", joined(import_format_names()), "; by default the content says"));
    app.add_option("--op", request.operation, "The operation's name; by default the kernel's, or the file's");
    app.add_option("--device", request.device, "A preset or any name; by default the one in the file");
    app.add_option("--workload", request.workload, "Fields that the file does not have: 'n=1000;type=f32'");
    app.add_option("--time-unit", request.time_unit, "ns, us, ms or s, for a file that does not say");
    app.add_option("--time-column", request.time_column, "The column of a CSV file that has the times");
    add_columns("--candidate-columns", request.candidate_columns,
                "Those that make up the candidate; by default all that are left");
    add_columns("--workload-columns", request.workload_columns,
                "Those that make up the workload; also names a Triton key's entries");
    add_columns("--device-columns", request.device_columns, "Those that name the GPU");
    add_columns("--ignore", request.ignored, "Those to leave out");
    app.footer(
        "Examples:\n"
        "  jarnevon import timings.csv -o t.csv --op conv --device a100\n"
        "  jarnevon import vllm/model_executor/layers/fused_moe/configs -o moe.csv\n"
        "  jarnevon import hipblaslt.log -o profile.csv");
  }

  int run(Context const& context, std::ostream& /*out*/) const {
    auto const imported = import_files(context, request, paths);
    save_imported(context, output, imported);
    context.notice(what_was_read(imported));
    context.notice(concat("merged ", what_was_found(imported), " into ", output));
    return 0;
  }
};

}  // namespace

void add_import(CLI::App& app, Console& console) { add_command<ImportCommand>(app, "import", console); }

}  // namespace jarnevon::cli
