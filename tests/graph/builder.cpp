#include <cmath>

#include <jarnevon/graph/program_order.hpp>

#include "small_graphs.hpp"

namespace builder_test {

using test::contains;
using test::kernel;

TEST_CASE("a cycle of dependences is named") {
  test::Loop loop;
  SECTION("through temporaries") {
    auto const x = loop.builder.temporary("x");
    auto const y = loop.builder.temporary("y");
    loop.builder.add(loop.body, kernel("a", {y}, {x}));
    loop.builder.add(loop.body, kernel("b", {x}, {y}));
  }
  SECTION("through an explicit ordering") {
    auto const a = loop.builder.add(loop.body, kernel("a", {}, {loop.in}));
    loop.builder.order(loop.builder.add(loop.body, kernel("b", {loop.in}, {})), a);
  }
  CHECK_THROWS_WITH(loop.builder.build(), contains("a cycle of dependences, 'a' -> 'b' -> 'a'"));
}

TEST_CASE("the builder names each other fault") {
  test::Diamond diamond{{.workspace_bytes = 100}};
  auto& builder = diamond.builder;
  builder.add(diamond.top, kernel("test", {diamond.in}, {diamond.flag}));
  auto const fails_with = [&](std::string const& message) { CHECK_THROWS_WITH(builder.build(), contains(message)); };

  SECTION("workspace") {
    builder.add(diamond.left, {"big", {}, {}, {{"a", 1, 1, 300}, {"b", 2, 1, 101}}});
    fails_with("limit of 100 bytes is impossible: operation 'big' needs at least 101, with candidate 'b'");
  }
  SECTION("a buffer of another graph") {
    builder.add(diamond.left, kernel("stray", {jv::BufferId{7}}, {}));
    fails_with("unknown buffer in operation 'stray'");
  }
  SECTION("a temporary that only one path writes") {
    auto const t = builder.temporary("t");
    builder.add(diamond.left, kernel("make", {}, {t}));
    builder.add(diamond.join, kernel("use", {t}, {}));
    fails_with("operation 'use' reads the temporary 't' before anything writes it");
  }
  SECTION("an ordering after an operation of another path") {
    builder.order(builder.add(diamond.left, kernel("a", {}, {})), builder.add(diamond.right, kernel("b", {}, {})));
    fails_with("'b' is to run after 'a'");
  }
  SECTION("a loop without an exit") {
    builder.jump(diamond.left, diamond.left);
    fails_with("the cycle of blocks 'left' -> 'left' has no way out");
  }
  SECTION("an unreachable block") {
    builder.block("island");
    fails_with("block 'island' cannot be reached");
  }
  SECTION("a repeated name") {
    builder.add(diamond.left, kernel("test", {}, {}));
    fails_with("two operations are named 'test'");
  }
  SECTION("numbers out of range") {
    auto const [time, share] =
        GENERATE(std::pair{-1.0, 1.0}, std::pair{std::nan(""), 1.0}, std::pair{1.0, 0.0}, std::pair{1.0, 1.5});
    builder.add(diamond.left, kernel("odd", {}, {}, time, share));
    fails_with("operation 'odd', candidate 'only'");
  }
  SECTION("too many operations") {
    for (int i = 1; i < jv::detail::max_graph_operations; ++i)
      builder.add(diamond.left, kernel(std::to_string(i), {}, {}));
    CHECK_THROWS_WITH(builder.add(diamond.left, kernel("more", {}, {})), contains("at most 256 operations"));
  }
}

TEST_CASE("a profile gives the frequencies that are not stated") {
  test::Loop loop;
  auto const shaped = [](std::string const& name, std::string const& workload) {
    jv::GraphOperation operation = kernel(name, {}, {});
    operation.kind = "dot";
    operation.workload = workload;
    return operation;
  };
  loop.builder.add(loop.before, shaped("first", "n=8"));
  loop.builder.add(loop.body, shaped("a", "n=8"));
  loop.builder.add(loop.body, shaped("b", "n=8"));
  loop.builder.add(loop.body, shaped("also called elsewhere", "n=9"));
  jv::Profile const profile{.shapes = {{{"dot", "n=8"}, {81, 81}}, {{"dot", "n=9"}, {500, 500}}}};
  loop.builder.take_frequencies(profile, {loop.body});
  CHECK(loop.builder.build()[loop.body].frequency == 40);
  CHECK_THROWS_WITH(loop.builder.take_frequencies(profile, {loop.after}), contains("no operation of block 'after'"));
}

}  // namespace builder_test
