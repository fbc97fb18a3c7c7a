// Plans seeded graphs, and prints the CPU time, the gap and the predicted gain over list scheduling.
//
//   bench_schedule [small | large] [FIRST_SEED LAST_SEED]
#include <cstdio>
#include <ctime>
#include <string_view>

#include <jarnevon/optimize/schedule.hpp>

#include "../tests/graph/seeded_graph.hpp"

namespace jv = jarnevon;

int main(int argc, char** argv) {
  std::string_view const size = argc > 1 ? argv[1] : "small";
  bool const large = size == "large";
  auto const first = argc == 4 ? jv::detail::parse_number<unsigned>(argv[2]) : 1;
  auto const last = argc == 4 ? jv::detail::parse_number<unsigned>(argv[3]) : large ? 1 : 10;
  if ((!large && size != "small") || argc == 3 || argc > 4 || !first || !last) {
    std::fputs("usage: bench_schedule [small | large] [FIRST_SEED LAST_SEED]\n", stderr);
    return 2;
  }

  std::puts("seed  variables  constraints  CPU s  optimal      gap   gain  gain without code motion");
  for (unsigned seed = *first; seed <= *last; ++seed) {
    seeded::Recipe recipe{large ? seeded::twenty_blocks() : seeded::nested_loops(seed), large ? 150 : 30};
    // Half of the workspace that the list schedule takes when every operation has its fastest candidate.
    jv::Graph const unlimited = seeded::graph(recipe, seed);
    jv::Plan const fastest = jv::schedule(unlimited, {.time_limit_s = 0, .spread = false}).greedy_plan;
    recipe.limits.workspace_bytes = workspace_bytes(unlimited, fastest) / 2;

    jv::Graph const graph = seeded::graph(recipe, seed);
    std::clock_t const started = std::clock();
    jv::Schedule const result = jv::schedule(graph, {.time_limit_s = large ? 60.0 : 10.0});
    double const seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
    jv::Schedule const unmoved = jv::schedule(graph, {.time_limit_s = 10, .code_motion = false, .spread = false});
    std::printf("%4u  %9zu  %11zu  %5.2f  %7s  %6.3f%%  %4.1f%%  %4.1f%%\n", seed, result.variables, result.constraints,
                seconds, result.optimal ? "yes" : "no", 100 * result.gap(), 100 * result.gain(), 100 * unmoved.gain());
    std::fflush(stdout);
  }
}
