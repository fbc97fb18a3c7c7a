#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <iostream>
#include <memory>

#include <jarnevon/cli/main.hpp>
#include <jarnevon/core/detail/workload_text.hpp>

#include "embed.hpp"
#include "evaluate.hpp"
#include "explain.hpp"
#include "fit.hpp"
#include "import.hpp"
#include "profile.hpp"
#include "prune.hpp"
#include "rank.hpp"
#include "report.hpp"
#include "run.hpp"
#include "schedule.hpp"
#include "table.hpp"
#include "tune.hpp"

namespace jarnevon::cli {
namespace {

/// Adds commands to one level of the command line.
struct CommandGroup {
  CLI::App& app;
  Context const& context;
  int& status;

  template <class Command>
  void add(std::string const& name) const {
    auto const command = std::make_shared<Command>();
    auto& subcommand = *app.add_subcommand(name)->footer("");
    command->declare(subcommand);
    subcommand.callback([command, *this] { status = command->run(context); });
  }

  CommandGroup group(std::string const& name, std::string const& description) const {
    return {*app.add_subcommand(name, description)->footer("")->require_subcommand(1), context, status};
  }
};

void add_commands(CommandGroup const& commands) {
  commands.add<ExplainCommand>("explain");
  commands.add<RunCommand>("run");
  commands.add<TuneCommand>("tune");
  auto const table = commands.group("table", "Show, check, merge or compare tables");
  table.add<TableShowCommand>("show");
  table.add<TableCheckCommand>("check");
  table.add<TableMergeCommand>("merge");
  table.add<TableDiffCommand>("diff");
  auto const profile = commands.group("profile", "Show or merge recorded profiles");
  profile.add<ProfileShowCommand>("show");
  profile.add<ProfileMergeCommand>("merge");
  commands.add<ImportCommand>("import");
  commands.add<FitCommand>("fit");
  commands.add<RankCommand>("rank");
  commands.add<EvaluateCommand>("evaluate");
  commands.add<EmbedCommand>("embed");
#ifdef JARNEVON_OPTIMIZE
  commands.add<PruneCommand>("prune");
  commands.add<ScheduleCommand>("schedule");
#endif
  commands.add<ReportCommand>("report");
}

std::string overview(std::span<Tunable const> operations) {
  std::string text = "Operations, and their fields with defaults:\n";
  for (auto const& tunable : operations) {
    text += detail::concat("  ", tunable.operation->name);
    for (auto const& field : tunable.operation->fields) {
      text += field.default_value == detail::absent_word
                  ? detail::concat(" [", field.name, "]")
                  : detail::concat(" ", field.name, "=", format_value(field, field.default_value));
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
  Context const context{operations, out, err};
  int status = 0;
  CLI::App app{"Picks, measures and explains GPU kernel configurations.", "jarnevon"};
  app.require_subcommand(1)->footer(overview(operations));
  app.set_version_flag("--version", "jarnevon " JARNEVON_VERSION);
  add_commands({app, context, status});
  try {
    if (operations.empty()) throw UsageError{"this program was built without any operation"};
    std::reverse(arguments.begin(), arguments.end());  // As CLI11 takes them.
    app.parse(arguments);
    if (!out.flush()) throw InputError{"cannot write to standard output"};
    return status;
  } catch (CLI::ParseError const& error) {
    return app.exit(error, out, err) == 0 ? 0 : 2;
  } catch (UsageError const& error) {
    context.notice(error.what());
    return 2;
  } catch (std::exception const& error) {
    context.notice(error.what());
    return 1;
  }
}

int main(int argc, char const* const* argv, std::vector<Tunable> const& operations) {
  return run({argv + 1, argv + argc}, operations, std::cout, std::cerr);
}

}  // namespace jarnevon::cli
