#include <jarnevon/graph/program_order.hpp>
#include <jarnevon/graph/verify.hpp>

#include "seeded_graph.hpp"
#include "small_graphs.hpp"

namespace verify_test {

using test::contains;
using test::kernel;

std::string fault(jv::Graph const& graph, jv::Plan const& plan) { return find_fault(graph, plan).value_or("none"); }

TEST_CASE("program order is right for any control flow") {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    auto const graph = seeded::graph({.shape = seeded::any_shape(6, seed), .operations = 12, .setups = 0.2}, seed);
    CHECK(fault(graph, program_order(graph)) == "none");
  }
}

TEST_CASE("the verifier follows every path through a branch") {
  test::Diamond d;
  auto const t = d.builder.temporary("t");
  auto const u = d.builder.temporary("u");
  auto const make = d.builder.add(d.top, kernel("make", {d.in}, {t}));
  auto const test = d.builder.add(d.top, kernel("test", {d.in}, {d.flag}));
  auto const guess = d.builder.add(d.left, kernel("guess", {d.in}, {u}));
  auto const store = d.builder.add(d.left, kernel("store", {u}, {d.out}));
  auto const use = d.builder.add(d.join, kernel("use", {t}, {d.in}));
  auto const graph = d.builder.build();
  auto const fault_of = [&](std::vector<std::vector<jv::OperationId>> const& blocks) {
    return fault(graph, test::serial_plan(blocks));
  };

  CHECK(fault_of({{test}, {make, guess, store}, {make}, {use}}) == "none");
  CHECK(fault_of({{make, test}, {guess, use, store}, {use}, {}}) == "none");
  CHECK(fault_of({{guess, make, test}, {store}, {}, {use}}) == "none");

  // A dropped copy, going down and going up.
  CHECK_THAT(fault_of({{test}, {make, guess, store}, {}, {use}}),
             contains("'top' -> 'right' -> 'join', 'make' does not run"));
  CHECK_THAT(fault_of({{make, test}, {guess, store, use}, {}, {}}), contains("'use' does not run"));
  // A swapped dependence: a read before its write, and a write before an earlier read.
  CHECK_THAT(fault_of({{make, test}, {store, guess}, {}, {use}}),
             contains("'store' does not run, or not on the values"));
  CHECK_THAT(fault_of({{make, test}, {use, guess, store}, {use}, {}}), contains("'guess'"));
  // A branch taken too soon, and a speculation that the caller would see.
  CHECK_THAT(fault_of({{make}, {test, guess, store}, {test}, {use}}), contains("after block 'top', 'flag'"));
  CHECK_THAT(fault_of({{make, test, guess, store}, {}, {}, {use}}), contains("after block 'join', 'out'"));
}

TEST_CASE("the verifier follows every iteration of a loop") {
  test::Loop l;
  auto const table = l.builder.temporary("table");
  auto const t = l.builder.temporary("t");
  auto const setup = l.builder.add(l.body, kernel("setup", {l.in}, {table}));
  auto const head = l.builder.add(l.body, kernel("head", {l.state, table}, {t}));
  auto const update = l.builder.add(l.body, kernel("update", {t}, {l.state}));
  auto const graph = l.builder.build();
  auto const fault_of = [&](std::vector<std::vector<jv::OperationId>> const& blocks) {
    return fault(graph, test::serial_plan(blocks));
  };

  CHECK(fault_of({{setup}, {head, update}, {}}) == "none");
  CHECK(fault_of({{setup, head}, {update, head}, {}}) == "none");
  CHECK_THAT(fault_of({{setup, head}, {update}, {}}), contains("'head' does not run"));
  CHECK_THAT(fault_of({{setup}, {update, head}, {}}), contains("'head' does not run"));
  CHECK_THAT(fault_of({{setup, head, update}, {head, update}, {}}), contains("'state' does not hold"));
}

TEST_CASE("the verifier requires set-ups, and keeps side effects in place") {
  test::Loop l;
  auto const setup = l.builder.add(l.body, kernel("setup", {l.in}, {l.builder.temporary("table")}));
  auto const step = l.builder.add(l.body, {"step", {l.state}, {l.state}, {{"plain", 9}, {"fast", 1, 1, 0, setup}}});
  auto const print = l.builder.add(l.after, {"print", {}, {}, {{"only", 1}}, true});
  auto const graph = l.builder.build();
  auto plan = test::serial_plan({{}, {step}, {print}});
  CHECK(fault(graph, plan) == "none");
  plan.blocks[l.body][0].candidate = 1;
  CHECK_THAT(fault(graph, plan), contains("'setup' does not run"));
  CHECK_THAT(fault(graph, test::serial_plan({{print}, {step}, {}})), contains("'print' has side effects"));
}

TEST_CASE("the verifier checks what may run at once") {
  jv::GraphBuilder builder{{.streams = 3, .workspace_bytes = 1024}};
  auto const block = builder.block("only");
  auto const t = builder.temporary("t");
  auto const a = builder.add(block, kernel("a", {}, {t}, 10, 0.4, 512));
  auto const b = builder.add(block, kernel("b", {}, {}, 10, 0.4, 512));
  auto const c = builder.add(block, kernel("c", {t}, {}, 10, 0.4));
  auto const d = builder.add(block, kernel("d", {}, {}, 10, 0.4));
  auto const graph = builder.build();
  jv::Plan plan{{{{a, 0, 0}, {b, 0, 1, {}, 512}, {c, 0, 1, {0}}, {d, 0, 2, {0}}}}};
  REQUIRE(fault(graph, plan) == "none");
  CHECK(predict_cost_us(graph, plan) == 24);

  auto const fault_after = [&](auto const& change) {
    jv::Plan changed = plan;
    change(changed.blocks[0]);
    return fault(graph, changed);
  };
  CHECK_THAT(fault_after([](auto& s) { s[2].waits = {}; }),
             contains("'a' and 'c' may run at once, but depend on each other through 't'"));
  CHECK_THAT(fault_after([](auto& s) { s[1].workspace_offset = 256; }), contains("their workspaces overlap"));
  CHECK_THAT(fault_after([](auto& s) { s[1].workspace_offset = 768; }),
             contains("'b' goes past the workspace limit of 1024"));
  CHECK_THAT(fault_after([](auto& s) { s[0].workspace_offset = 8; }), contains("misaligned"));
  CHECK_THAT(fault_after([](auto& s) { s[3].waits = {}; }), contains("'d' and what may run with it exceed the device"));
  CHECK_THAT(fault_after([](auto& s) { s[3].stream = 3; }), contains("a stream that the graph does not have"));
  CHECK_THAT(fault_after([](auto& s) { s[2].waits = {3}; }), contains("not submitted before it"));
  CHECK_THAT(fault_after([](auto& s) { s[0].candidate = 1; }), contains("names no candidate"));
}

}  // namespace verify_test
