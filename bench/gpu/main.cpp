#include <getopt.h>

#include <chrono>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <map>
#include <set>

#include "session.hpp"
#include "suites.hpp"

namespace bench {
namespace {

constexpr char const* help = R"(Usage: bench_gpu [-o TABLE] [--budget SECONDS] [--small] [OPERATION...]

Checks every candidate, tunes a spread of shapes, and times the heuristic's choice, the tuned
choice and the vendor's library side by side. Exits with 1 if any candidate is faulty.

  -o TABLE           add the measured rows to this table
  --budget SECONDS   start no further shape after this long (default 420)
  --small            time one small shape for each operation; always so on the host backend

Examples:
  bench_gpu -o measured.csv
  bench_gpu --budget 60 sort fft
)";

struct Options {
  std::string table = {};
  double budget_s = 420;
  bool small = false;
  std::vector<Suite> suites = bench::suites();
};

[[noreturn]] void usage_error(std::string const& message) {
  std::cerr << message << "See bench_gpu --help.\n";
  std::exit(2);
}

Options parse(int argc, char** argv) {
  constexpr option names[] = {{"budget", required_argument, nullptr, 'b'},
                              {"small", no_argument, nullptr, 's'},
                              {"help", no_argument, nullptr, 'h'},
                              {}};
  Options options;
  for (int letter = 0; (letter = getopt_long(argc, argv, "o:h", names, nullptr)) != -1;) {
    switch (letter) {
      case 'o': options.table = optarg; break;
      case 'b': options.budget_s = jv::detail::parse_number<double>(optarg).value_or(-1); break;
      case 's': options.small = true; break;
      case 'h': std::cout << help; std::exit(0);
      default: usage_error("");
    }
  }
  if (!(options.budget_s >= 0)) usage_error("--budget takes a number of seconds. ");
  std::set<std::string_view> const named(argv + optind, argv + argc);
  if (!named.empty()) {
    std::erase_if(options.suites, [&](Suite const& suite) { return !named.contains(suite.operation); });
  }
  if (options.suites.size() < named.size()) usage_error("The operations are reduce, spmv, fft, sort and gemm. ");
  return options;
}

std::string cell(std::optional<double> value, int decimals) {
  auto const text = value ? jv::detail::format_fixed(*value, decimals) : "-";
  return std::string(std::max<std::size_t>(text.size() + 1, 12) - text.size(), ' ') + text;
}

void print_shape(std::string_view operation, std::string const& workload, Comparison const& times) {
  auto const speed = times.vendor_us ? std::optional{*times.vendor_us / times.tuned_us} : std::nullopt;
  std::cout << std::left << std::setw(7) << operation << cell(times.heuristic_us, 1) << cell(times.tuned_us, 1)
            << cell(times.vendor_us, 1) << cell(speed, 2) << "  " << workload << "  " << times.tuned_id << '\n'
            << std::flush;
}

void print_summary(Suite const& suite, std::vector<Comparison> const& comparisons, bool on_gpu) {
  auto const against = [&](char const* name, std::optional<double> ratio, double target) {
    std::cout << std::left << std::setw(7) << suite.operation << std::setw(32) << name << cell(ratio, 2)
              << cell(target, 2) << "  "
              << (!ratio || !on_gpu  ? "unmeasured"
                  : *ratio >= target ? "met"
                                     : "MISSED")
              << '\n';
  };
  auto const summary = summarise(comparisons);
  against("tuned / vendor, geomean", summary.tuned_to_vendor, suite.target);
  against("heuristic / tuned, geomean", summary.heuristic_to_tuned, 0.9);
  if (summary.worst_allowed_to_vendor) against("vendor allowed / vendor, worst", summary.worst_allowed_to_vendor, 0.98);
}

int run(Options options) {
  auto const began = std::chrono::steady_clock::now();
  auto const elapsed_s = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  };
  Session session{options.table, options.small};
  std::cout << to_string(session.device()) << ", " << session.platform().toolchain() << '\n';
  if (!session.platform().is_gpu) std::cout << "Kernels run on the CPU here: these times say nothing of a GPU.\n";

  std::size_t turns = 0;
  for (auto& suite : options.suites) {
    std::cerr << "checking " << suite.operation << " under stream capture\n";
    for (auto const& workload : suite.checks) session.check(suite.operation, workload);
    if (options.small || !session.platform().is_gpu) suite.shapes = {suite.checks.front()};
    turns = std::max(turns, suite.shapes.size());
  }

  // Operations take turns, so that a budget which runs out cuts them all alike.
  std::cout << "\n       heuristic us    tuned us   vendor us tuned speed  workload, and the tuned candidate\n";
  std::map<std::string_view, std::vector<Comparison>> comparisons;
  int skipped = 0;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    for (auto const& suite : options.suites) {
      if (turn >= suite.shapes.size()) continue;
      if (elapsed_s() >= options.budget_s) {
        ++skipped;
      } else if (auto const times = session.measure(suite.operation, suite.shapes[turn])) {
        print_shape(suite.operation, suite.shapes[turn], comparisons[suite.operation].emplace_back(*times));
      }
    }
  }

  std::cout << "\n       ratio of speeds                     measured      target\n";
  for (auto const& suite : options.suites) {
    print_summary(suite, comparisons[suite.operation], session.platform().is_gpu);
  }
  std::cout << "\nfaults=" << session.faults() << " shapes_skipped=" << skipped
            << " seconds=" << jv::detail::format_fixed(elapsed_s(), 0) << '\n';
  return session.faults() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(bench::parse(argc, argv));
  } catch (std::exception const& error) {
    std::cerr << "bench_gpu: " << error.what() << '\n';
    return 1;
  }
}
