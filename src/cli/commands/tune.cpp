#include <algorithm>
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
  if (shape.evaluated > 0) line += concat(", the best of ", std::to_string(shape.evaluated), " that were tried");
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
  add("gave up on", result.abandoned, " because so many failed in a row");
  if (result.gain) line += "; gain over the heuristic, weighted by calls: " + format_fixed(*result.gain, 2) + "x";
  out << line + "\n";
}

void print_search(std::ostream& out, SearchSummary const& search) {
  constexpr double clear_gain = 1.005;
  out << search.operation << ": tried " << search.tried << " of " << search.configurations << " configurations on "
      << search.shapes << (search.shapes == 1 ? " shape" : " shapes");
  if (search.late_gain && search.tried < search.configurations) {
    bool const is_improving = *search.late_gain >= clear_gain;
    out << ". The search was " << (is_improving ? "still" : "no longer") << " improving: its last third gained "
        << format_fixed(std::max(*search.late_gain - 1, 0.0) * 100, 1) << "% on those";
  } else if (search.tried < search.configurations) {
    out << ". This run tried too few to tell how far the search has come";
  }
  out << ".\n";
}

/// With `--keep`, the classes that ship are those of the kept kernels, and not the table's.
void print_outlook(std::ostream& out, TuneResult const& result) {
  for (auto const& search : result.searches) print_search(out, search);
  for (auto const& kept : result.kept) {
    out << kept.description << ": the best " << kept.ids.size() << " to keep are\n";
    for (auto const& id : kept.ids) out << "  " << id << '\n';
    out << describe(kept.forecast) << '\n';
  }
  if (!result.kept.empty()) return;
  for (auto const& fitted : result.fitted) out << fitted.description << "\n  " << verdict_of(fitted) << '\n';
}

struct TuneCommand {
  TuneRequest request;
  bool allow_wrong = false;

  void declare(CLI::App& app) {
    app.description("Check and time candidates, and put the results in a table");
    app.add_option("operation", request.operation, "The operation; with --profile, tune only this one");
    app.add_option("fields", request.fields, "The workload, as NAME=VALUE; or many, as NAME=A..B and NAME=X,Y");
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
    app.add_option("--rotating", request.rotating_mib,
                   "MiB of buffer copies to cycle through (by default, beyond the caches)")
        ->check(between(0, 1 << 20));
    app.add_option("--max-workspace", request.max_workspace_mib,
                   "Leave out candidates that need more MiB (16384 on a GPU, else 1024)")
        ->check(between(0, 1 << 20));
    app.add_option("--timeout", request.timeout_s,
                   "Seconds after which a launch counts as hung (derived from the other launches)")
        ->check(between(1e-9));
    app.add_option("--shapes", request.shapes, "Tune at most this many shapes (for ranges without a budget, 64)")
        ->check(between(1));
    app.add_flag("--fit", request.fit, "Fit classes at the end, as is always done for ranges");
    app.add_option("--evaluations", request.evaluations,
                   "Search: try at most this many candidates on each shape (of a large space, 100)")
        ->check(between(1));
    app.add_option("--keep", request.keep, "Tune for a final set of this many kernels, which `prune --keep` then ships")
        ->check(between(1));
    app.add_option("--seed", request.seed, "For the search, and for --noise (0)");
    app.add_option("--from", request.from, "Start from this table's rows of other devices, revisions or shapes")
        ->allow_extra_args(false);
    auto* const replay = app.add_option("--replay", request.replay,
                                        "Take the times from this table or importable file, and not from a device");
    app.add_option("--noise", request.noise, "The relative deviation of a replayed launch (0)")
        ->check(between(0, 1))
        ->needs(replay);
    app.add_option("--costs", request.costs,
                   "C,E: run the budget on a simulated clock, with C seconds for compiling a configuration and E for "
                   "timing it on a shape")
        ->delimiter(',')
        ->expected(2)
        ->check(between(0, 1e9))
        ->needs(replay);
    app.add_option("--kernel-cache", request.kernel_cache,
                   "Where a search keeps what it compiles (the output's name with .kernels)");
    app.add_option("--jobs", request.jobs, "How many compilers a search runs at once (one for each core)")
        ->check(between(1, 256));
    app.add_flag("--allow-wrong", allow_wrong, "Exit with 0 even if a candidate gives wrong results");
    app.footer(
        "Examples:\n"
        "  jarnevon tune spmv --matrix A.mtx -o t.csv\n"
        "  jarnevon tune gemm m=1..8192 n=4096 k=4096 type=f16,f32 --budget 10m -o t.csv\n"
        "  jarnevon tune --replay grid.csv --keep 12 --budget 150 --costs 1,0.02 -o found.csv\n"
        "  jarnevon tune --profile app.csv --hot 99 --budget 30m -o t.csv\n"
        "  mpirun -n 8 jarnevon tune --profile app.csv --shard auto -o part-%r.csv");
  }

  int run(Context const& context, std::ostream& out) const {
    auto named = request;
    // A tuner of one operation needs no name before the fields.
    if (named.operation.find('=') != std::string::npos && context.operations.size() == 1) {
      named.fields.insert(named.fields.begin(),
                          std::exchange(named.operation, std::string{context.operations[0].operation->name}));
    }
    auto const result = tune(context, named, [&](TunedShape const& shape) { print_shape(out, shape); });
    print_totals(out, result);
    print_outlook(out, result);
    if (result.with_wrong > 0) {
      context.notice(concat("WRONG RESULTS on ", std::to_string(result.with_wrong),
                            result.with_wrong == 1 ? " shape" : " shapes",
                            ". The table keeps those candidates from being chosen",
                            allow_wrong ? "." : "; mend them, or accept that with --allow-wrong."));
    }
    return result.failed > 0 || result.incomplete > 0 || (result.with_wrong > 0 && !allow_wrong) ? 1 : 0;
  }
};

}  // namespace

void add_tune(CLI::App& app, Console& console) { add_command<TuneCommand>(app, "tune", console); }

}  // namespace jarnevon::cli
