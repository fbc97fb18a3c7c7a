#include <jarnevon/optimize/schedule.hpp>

#include "exhaustive_plan.hpp"
#include "graph/seeded_graph.hpp"
#include "graph/small_graphs.hpp"
#include "planned.hpp"

jv::Plan test::planned(jv::Graph const& graph) { return schedule(graph, {.time_limit_s = 2}).plan; }

namespace schedule_test {

using seeded::loop;
using test::kernel;
using Names = std::vector<std::string>;

Names names(jv::Graph const& graph, jv::Schedule const& result, jv::BlockId block) {
  Names found;
  for (jv::PlanStep const& step : result.plan.blocks[block]) found.push_back(graph[step.operation].name);
  std::sort(found.begin(), found.end());
  return found;
}

void compare_with_exhaustive_search(seeded::Recipe const& recipe, unsigned seed) {
  CAPTURE(seed);
  auto const graph = seeded::graph(recipe, seed);
  if (graph.operations().size() > 3 && graph.blocks().size() > 3 && recipe.operations == 3) {
    return;  // Set-ups made it too large.
  }
  auto const result = schedule(graph);
  CHECK(result.optimal);
  CHECK(exhaustive::Search{graph}.least_cost(result.cost_us * 1.001) == test::Approx(result.cost_us).epsilon(1e-6));
}

void compare_control_flow(int operations, unsigned first, unsigned last) {
  std::vector<seeded::Shape> const shapes{{{{1}}, loop(1, 2), {}},
                                          {{{1, 2}}, {{2}}, {}},
                                          {{{1, 2}}, {{3}}, {{3}}, {}},
                                          {{{1}}, loop(2, 3), {{1}}, {}},
                                          {{{1}}, {{2}}, loop(1, 3), {}}};
  for (unsigned seed = first; seed <= last; ++seed) {
    double const setups = operations == 3 ? 0.15 : 0;
    compare_with_exhaustive_search({shapes[seed % shapes.size()], operations, 2, {2, 768 << 10}, setups, 0.1}, seed);
  }
}

void compare_one_block(int operations, unsigned seeds) {
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    compare_with_exhaustive_search({{{}}, operations, 2, {2, 768 << 10, seed % 4 * 3.0}}, seed);
    compare_with_exhaustive_search({{{}}, operations, 1, {.streams = 3, .event_us = seed % 3 * 1.0}}, seed);
  }
}

TEST_CASE("plans agree with exhaustive search") {
  compare_control_flow(3, 1, 100);
  compare_control_flow(3, 215, 215);  // Invariant only without its set-up.
  compare_control_flow(3, 446, 446);  // Cheaper if a speculation could be redone.
  compare_one_block(4, 20);
}

TEST_CASE("plans agree with exhaustive search on more graphs", "[.exhaustive]") { compare_control_flow(3, 101, 1000); }

void plan_any_graphs(unsigned seeds) {
  for (unsigned seed = 1; seed <= seeds; ++seed) {
    CAPTURE(seed);
    jv::GraphLimits const limits{1 + static_cast<int>(seed % 4), 1 << 20, seed % 3 * 1.0};
    auto const shape =
        seed % 3 == 0 ? seeded::nested_loops(seed) : seeded::any_shape(2 + static_cast<int>(seed % 7), seed);
    auto const graph = seeded::graph({shape, 8, 2, limits, 0.15, 0.1}, seed);
    auto const result = schedule(graph, {.time_limit_s = 0.5});
    CHECK(!find_fault(graph, result.plan));
    CHECK(!find_fault(graph, result.greedy_plan));
    CHECK(result.cost_us <= result.greedy_cost_us * (1 + 1e-8));
    CHECK(result.bound_us <= schedule(graph, {.code_motion = false}).cost_us * (1 + 1e-6));
  }
}

TEST_CASE("any control flow gets a right plan, no worse than the list schedule") { plan_any_graphs(60); }
TEST_CASE("many more graphs get a right plan", "[.exhaustive]") { plan_any_graphs(300); }

TEST_CASE("out of time, a large graph gets a right plan and its gap") {
  auto const graph = seeded::graph({seeded::twenty_blocks(), 150, 3, {2, 1 << 20}}, 1);
  auto const result = schedule(graph, {.time_limit_s = GENERATE(0.0, 0.3), .spread = false});
  CHECK(!find_fault(graph, result.plan));
  CHECK(result.cost_us <= result.greedy_cost_us);
  CHECK(!result.optimal);
  CHECK(result.gap() > 0);
}

TEST_CASE("two kernels overlap only if the device and the workspace hold both, and an event is worth it") {
  auto const cost = [](double share, std::size_t workspace, double event_us) {
    jv::GraphBuilder builder{{.workspace_bytes = 1024, .event_us = event_us}};
    auto const block = builder.block("only");
    builder.add(block, kernel("a", {}, {}, 30, share, workspace));
    builder.add(block, kernel("b", {}, {}, 30, share, workspace));
    return schedule(builder.build()).cost_us;
  };
  CHECK(cost(0.5, 512, 2) == 34);
  CHECK(cost(1, 512, 2) == 60);
  CHECK(cost(0.5, 513, 2) == 60);
  CHECK(cost(0.5, 512, 20) == 60);
}

TEST_CASE("a set-up leaves its loop, and runs only if it pays") {
  double const trips = GENERATE(5, 500);
  test::Loop l{trips};
  auto const setup = l.builder.add(l.body, kernel("buckets", {l.in}, {l.builder.temporary("table")}, 100, 1));
  l.builder.add(l.body, {"step", {l.state}, {l.state}, {{"plain", 20}, {"bucketed", 10, 1, 0, setup}}});
  auto const graph = l.builder.build();
  auto const result = schedule(graph);
  CHECK(result.greedy_cost_us == 20 * trips);
  CHECK(result.cost_us == (trips == 5 ? 100 : 5100));
  CHECK(names(graph, result, l.before) == (trips == 5 ? Names{} : Names{"buckets"}));
}

TEST_CASE("the head of a loop moves into the block before it and along the back edge") {
  test::Loop l{100, {.event_us = 0}};
  auto const cursor = l.builder.buffer("cursor");
  auto const tile = l.builder.temporary("tile");
  auto const partial = l.builder.temporary("partial");
  l.builder.add(l.body, kernel("fetch", {cursor}, {tile}));
  l.builder.add(l.body, kernel("consume", {tile}, {cursor, partial}));
  l.builder.add(l.body, kernel("finish", {partial, l.state}, {l.state}));
  auto const graph = l.builder.build();
  auto const result = schedule(graph);
  CHECK(result.cost_us == 10 + 100 * 20);
  CHECK(names(graph, result, l.before) == Names{"fetch"});
  CHECK(names(graph, result, l.body) == Names{"consume", "fetch", "finish"});
}

TEST_CASE("operations move down and up, with a copy on the other path") {
  test::Diamond d{{.event_us = 0}};
  d.builder.add(d.top, kernel("sinks", {d.in}, {d.builder.buffer("a")}));
  d.builder.add(d.top, kernel("test", {d.in}, {d.flag}, 10, 1));
  d.builder.add(d.left, kernel("long", {d.in}, {d.out}, 20));
  d.builder.add(d.right, kernel("also long", {d.in}, {d.out}, 20));
  d.builder.add(d.join, kernel("rises", {d.in}, {d.builder.buffer("b")}));
  d.builder.add(d.join, kernel("last", {d.out}, {d.in}, 10, 1));
  auto const graph = d.builder.build();
  auto const result = schedule(graph);
  CHECK(result.cost_us == test::Approx(40));
  CHECK(names(graph, result, d.left) == Names{"long", "rises", "sinks"});
  CHECK(names(graph, result, d.right) == Names{"also long", "rises", "sinks"});
}

TEST_CASE("an operation runs speculatively only into its own temporary, without side effects, and where that pays") {
  auto const speculates = [](bool temporary, bool side_effects, double share) {
    test::Diamond d{{.event_us = 0}};
    auto const t = temporary ? d.builder.temporary("t") : d.builder.buffer("t");
    d.builder.add(d.top, kernel("test", {d.in}, {d.flag}));
    d.builder.add(d.left, {"guess", {d.in}, {t}, {{"only", 10, share}}, side_effects});
    d.builder.add(d.left, kernel("store", {t}, {d.out}));
    return schedule(d.builder.build()).plan.blocks[d.top].size() == 2;
  };
  CHECK(speculates(true, false, 0.5));
  CHECK(!speculates(false, false, 0.5));
  CHECK(!speculates(true, true, 0.5));
  CHECK(!speculates(true, false, 1));
}

TEST_CASE("the second pass keeps the optimum and separates producers from consumers") {
  jv::GraphBuilder builder{{.streams = 1}};
  auto const block = builder.block("only");
  auto const t = builder.temporary("t");
  builder.add(block, kernel("other", {}, {}));
  builder.add(block, kernel("produce", {}, {t}));
  builder.add(block, kernel("consume", {t}, {}));
  builder.add(block, kernel("another", {}, {}));
  auto const graph = builder.build();
  auto const distance = [&](bool spread) {
    auto const result = schedule(graph, {.spread = spread});
    CHECK(result.cost_us == 40);
    return jv::detail::planning::producer_distance(graph, result.plan.blocks[block]);
  };
  CHECK(distance(false) == 0);
  CHECK(distance(true) == 20);
}

TEST_CASE("zero times, zero frequencies and empty graphs are planned") {
  test::Loop l{GENERATE(0.0, 10.0)};
  CHECK(schedule(l.builder.build()).optimal);
  l.builder.add(l.body, kernel("free", {l.state}, {l.state}, 0));
  l.builder.add(l.body, kernel("paid", {l.state}, {l.state}, 1));
  auto const result = schedule(l.builder.build());
  CHECK(result.optimal);
  CHECK(result.cost_us == l.builder.build()[l.body].frequency);
}

}  // namespace schedule_test
