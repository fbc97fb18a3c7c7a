#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>
#include <new>

#include <jarnevon/cli/main.hpp>

#include "cli/command.hpp"

namespace jarnevon::cli {
namespace {

void add_commands(CLI::App& app, Console& console) {
  for (auto const add : {add_explain, add_run, add_tune, add_table, add_profile, add_import, add_export, add_fit,
                         add_rank, add_evaluate, add_embed}) {
    add(app, console);
  }
#ifdef JARNEVON_OPTIMIZE
  add_prune(app, console);
  add_schedule(app, console);
#endif
  add_report(app, console);
}

std::string overview(std::span<Tunable const> operations) {
  std::string text = "Operations, and their fields with defaults:\n";
  for (auto const& tunable : operations) {
    text += concat("  ", tunable.operation->name);
    for (auto const& field : tunable.operation->fields) {
      text += field.default_value == absent_word
                  ? concat(" [", field.name, "]")
                  : concat(" ", field.name, "=", format_value(field, field.default_value));
    }
    text += '\n';
  }
  return text +
         "\nExamples (each command's --help has more):\n"
         "  jarnevon explain spmv rows=1000000 nnz=40000000 --device mi300x\n"
         "  jarnevon tune spmv --matrix A.mtx -o t.csv\n"
         "  jarnevon run spmv --matrix A.mtx --table t.csv";
}

}  // namespace

int run(std::vector<std::string> arguments, std::vector<Tunable> const& operations, std::ostream& out,
        std::ostream& err) {
  Console console{{operations, [&](std::string const& text) { err << "jarnevon: " + text + "\n" << std::flush; }}, out};
  auto const& context = console.context;
  CLI::App app{"Picks, measures and explains GPU kernel configurations.", "jarnevon"};
  app.require_subcommand(1)->footer(overview(operations));
  app.set_version_flag("--version", "jarnevon " JARNEVON_VERSION);
  add_commands(app, console);
  try {
    if (operations.empty()) throw UsageError{"this program was built without any operation"};
    std::reverse(arguments.begin(), arguments.end());  // As CLI11 takes them.
    app.parse(arguments);
    if (!out.flush()) throw InputError{"cannot write to standard output"};
    return console.status;
  } catch (CLI::ParseError const& error) {
    return app.exit(error, out, err) == 0 ? 0 : 2;
  } catch (UsageError const& error) {
    context.notice(error.what());
    return 2;
  } catch (std::bad_alloc const&) {
    context.notice("out of memory: the input needs more than this machine has, or than the limit of this process");
    return 1;
  } catch (std::exception const& error) {
    context.notice(error.what());
    return 1;
  }
}

int main(int argc, char const* const* argv, std::vector<Tunable> const& operations) {
  return run({argv + 1, argv + argc}, operations, std::cout, std::cerr);
}

}  // namespace jarnevon::cli
