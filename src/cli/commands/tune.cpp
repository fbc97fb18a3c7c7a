#include <map>
#include <string>

#include "cli/command.hpp"
#include "tools/tune/tune.hpp"

namespace jarnevon::cli {

namespace {

void print_shape(std::ostream& out, TunedShape const& shape) {
  auto const rate = [&](double amount, char const* unit) {
    return amount > 0 ? concat(", ", format_fixed(amount / shape.time_us / 1000, 2), unit) : "";
  };
  auto line = concat(shape.name, "\n  ", shape.winner, ": ", format_fixed(shape.time_us, 2), " us",
                     rate(shape.work.bytes, " GB/s"), rate(shape.work.flops, " GFLOP/s"));
  if (shape.heuristic_us)
    line += concat(", ", format_fixed(*shape.heuristic_us / shape.time_us, 2), "x gain over the heuristic's choice");
  if (shape.heuristic_failed) line += ", where the heuristic's choice failed";
  out << line + "\n" << std::flush;
}

void print_totals(std::ostream& out, TuneResult const& result) {
  auto line = "tuned " + std::to_string(result.tuned);
  auto const add = [&](char const* before, int count, char const* after) {
    if (count > 0) line += concat(", ", before, " ", std::to_string(count), after);
  };
  add("skipped", result.skipped, " with valid rows (--force measures again)");
  add("tuned", result.incomplete, " only in part");
  add("could not tune", result.failed, "");
  add("left", result.left, " when the budget ran out");
  if (result.gain) line += "; gain over the heuristic, weighted by calls: " + format_fixed(*result.gain, 2) + "x";
  out << line + "\n";
}

struct TuneCommand {
  TuneRequest request;
  bool allow_wrong = false;

  void declare(CLI::App& app) {
    app.description("Check and time candidates, and put the results in a table");
    app.add_option("operation", request.operation, "The operation; with --profile, tune only this one");
    app.add_option("fields", request.fields, "The workload, as NAME=VALUE");
    app.add_option("--matrix", request.matrix, "A Matrix Market file that gives the workload and its data");
    app.add_option("--profile", request.profile,
                   "Tune a profile's shapes, hottest first; or those of a CSV of workload columns");
    app.add_option("--hot", request.hot, "Only the shapes that make up this percentage (100)")->check(percentage());
    app.add_flag("--by-time", request.by_time, "Rank the profile's shapes by predicted time, not by calls");
    app.add_option("-o,--output", request.output, "The table to add to; %r is the shard and %p the process id")
        ->required()
        ->take_last();
    app.add_option("--device", request.device, "The number of a GPU; host32 or host64 in a host build")->take_last();
    app.add_option("--shard", request.shard, "I/N for every Nth problem, or auto under mpirun or Slurm");
    app.add_flag("--refresh", request.refresh, "Measure aged rows again");
    app.add_flag("--force", request.force, "Measure even what has valid rows");
    app.add_option("--budget", request.budget_s, "Stop after this time: 90, 90s, 15m or 2h")
        ->transform(
            CLI::AsNumberWithUnit(std::map<std::string, double>{{"s", 1}, {"m", 60}, {"h", 3600}}).description(""))
        ->check(between(0));
    app.add_option("--top", request.top, "Time only the scorer's best N, and the table's winner")->check(between(1));
    app.add_option("--cold-iters", request.cold_iters, "Warm-up launches (1)")->check(between(0));
    app.add_option("--iters", request.iters, "Timed launches for every candidate (adaptive)")->check(between(1));
    add_choice<Timing>(
        app, "--timing", request.timing, {"queue", "graph", "eager"},
        "How a GPU times launches: behind a full queue (queue), as a graph, or as they are submitted (eager)");
    app.add_option("--rotating", request.rotating_mib, "MiB of buffer copies to cycle through (512 on a GPU, else 0)")
        ->check(between(0, 1 << 20));
    app.add_option("--max-workspace", request.max_workspace_mib,
                   "Leave out candidates that need more MiB (16384 on a GPU, else 1024)")
        ->check(between(0, 1 << 20));
    app.add_option("--timeout", request.timeout_s,
                   "Seconds after which a launch counts as hung (20 on a GPU, else 120)")
        ->check(between(1e-9));
    app.add_flag("--allow-wrong", allow_wrong, "Exit with 0 even if a candidate gives wrong results");
    app.footer(
        "Examples:\n"
        "  jarnevon tune spmv --matrix A.mtx -o t.csv\n"
        "  jarnevon tune --profile app.csv --hot 99 --budget 30m -o t.csv\n"
        "  mpirun -n 8 jarnevon tune --profile app.csv --shard auto -o part-%r.csv");
  }

  int run(Context const& context, std::ostream& out) const {
    auto const result = tune(context, request, [&](TunedShape const& shape) { print_shape(out, shape); });
    print_totals(out, result);
    if (result.with_wrong > 0) {
      context.notice(concat(
          "WRONG RESULTS on ", std::to_string(result.with_wrong), result.with_wrong == 1 ? " shape" : " shapes",
          ". The table keeps those candidates from being chosen; mend them, or accept that with --allow-wrong."));
    }
    return result.failed > 0 || result.incomplete > 0 || (result.with_wrong > 0 && !allow_wrong) ? 1 : 0;
  }
};

}  // namespace

void add_tune(CLI::App& app, Console& console) { add_command<TuneCommand>(app, "tune", console); }

}  // namespace jarnevon::cli
