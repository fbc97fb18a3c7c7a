#include <array>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/graph/program_order.hpp>
#include <jarnevon/graph/runner.hpp>

#include "optimize/planned.hpp"
#include "seeded_graph.hpp"
#include "small_graphs.hpp"
#include "support/devices.hpp"

namespace runner_test {

using jv::backend::PlanRunner;
using Word = std::uint64_t;

/// Each buffer is one word. An operation hashes its inputs into its workspace, and a second launch stores the result,
/// so that any wrong order or shared workspace changes what the graph computes.
struct Mix {
  static constexpr int workgroup_size = 64;
  Word seed;
  int count;
  Word const* inputs[8];
  Word* output;

  JARNEVON_DEVICE void operator()(jv::backend::Thread const& thread) const {
    if (thread.index() != 0) return;
    Word hash = seed;
    for (int i = 0; i < count; ++i) hash = (hash ^ (hash >> 29) ^ *inputs[i]) * 0x9e3779b97f4a7c15U;
    *output = hash;
  }
};

/// The buffers that the caller sees, after a path that depends on the data and the seed.
std::vector<Word> execute(jv::Graph const& graph, jv::Plan const& plan, jv::Device const& device, unsigned seed) {
  auto const memory = *jv::backend::Buffer<Word>::upload(std::vector<Word>(graph.buffers().size(), seed));
  auto runner = *PlanRunner::create(graph, plan);
  for (jv::OperationId id{}; id < std::ssize(graph.operations()); id = jv::OperationId{id + 1}) {
    runner.bind(id, [&, id](std::string_view /*candidate*/, jv::Workspace workspace, jv::backend::Stream stream) {
      Mix mix{static_cast<Word>(id) + 1, 0, {}, memory.data() + graph[id].writes[0]};
      Word* const result = mix.output;
      for (jv::BufferId const input : graph[id].reads) {
        bool const from_setup = graph[input].name.starts_with("prepared");
        if (!from_setup) mix.inputs[mix.count++] = memory.data() + input;
      }
      if (!workspace.empty()) mix.output = reinterpret_cast<Word*>(workspace.data());
      JARNEVON_TRY(jv::backend::launch(device, stream, 1, mix));
      return jv::backend::launch(device, stream, 1, Mix{0, 1, {mix.output}, result});
    });
  }
  int branches = 0;
  for (jv::BlockId const id : graph.block_order()) {
    runner.bind_branch(id, [&, id](jv::BlockId& next) {
      Word const condition = jv::detail::scramble((*memory.download())[graph[id].condition[0]] + branches);
      next = ++branches > 12 ? graph[id].next.back() : graph[id].next[condition % graph[id].next.size()];
      return jv::Status{};
    });
  }
  auto const workspace = *jv::backend::Buffer<std::byte>::uninitialised(runner.workspace_bytes());
  REQUIRE(runner.run(workspace.bytes()));
  auto words = *memory.download();
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = graph.buffers()[i].temporary ? 0 : words[i];
  return words;
}

TEST_CASE("plans compute what program order does, however their streams interleave") {
  auto const devices = test::devices();
  for (unsigned seed = 1; seed <= 12 && !devices.empty(); ++seed) {
    auto const shape = seed % 2 == 0 ? seeded::nested_loops(seed) : seeded::any_shape(5, seed);
    auto const graph = seeded::graph({shape, 12, 2, {.streams = 2, .workspace_bytes = 1 << 20}, 0.1}, seed);
    auto const plan = test::planned(graph);
    for (unsigned path = 0; path < 8; ++path) {
      CAPTURE(seed, path);
      auto const expected = execute(graph, program_order(graph), devices[0], path);
#if !JARNEVON_GPU
      jv::host::InterleavedStreams const interleaved{path};
#endif
      CHECK(execute(graph, plan, devices[0], path) == expected);
    }
  }
}

#if !JARNEVON_GPU
TEST_CASE("on the host, a missing event or a shared workspace shows") {
  jv::GraphBuilder builder;
  auto const block = builder.block("only");
  auto const t = builder.temporary("t");
  auto const a = builder.add(block, test::kernel("a", {}, {t}, 10, 0.5, 8));
  auto const b = builder.add(block, test::kernel("b", {}, {builder.buffer("u")}, 10, 0.5, 8));
  auto const c = builder.add(block, test::kernel("c", {t}, {builder.buffer("v")}));
  auto const graph = builder.build();
  auto const expected = execute(graph, program_order(graph), jv::devices::host64, 0);
  auto const wrong_runs = [&](jv::Plan const& plan) {
    int wrong = 0;
    for (unsigned seed = 0; seed < 60; ++seed) {
      jv::host::InterleavedStreams const interleaved{seed};
      wrong += execute(graph, plan, jv::devices::host64, 0) != expected ? 1 : 0;
    }
    return wrong;
  };
  CHECK(wrong_runs({{{{b, 0, 0}, {a, 0, 1, {}, 256}, {c, 0, 0, {1}}}}}) == 0);
  CHECK(wrong_runs({{{{b, 0, 0}, {a, 0, 1, {}, 256}, {c, 0, 0, {}}}}}) > 0);
  CHECK(wrong_runs({{{{b, 0, 0}, {a, 0, 1, {}, 0}, {c, 0, 0, {1}}}}}) > 0);
}
#endif

TEST_CASE("the runner refuses to start without all that the plan needs") {
  if (test::devices().empty()) return;
  test::Loop loop;
  auto const step = loop.builder.add(loop.body, test::kernel("step", {}, {loop.state}, 10, 1, 16));
  auto const graph = loop.builder.build();
  auto runner = *PlanRunner::create(graph, program_order(graph));
  std::array<std::byte, 16> workspace{};
  CHECK(runner.run({}).code == jv::StatusCode::workspace_too_small);
  CHECK_THAT(runner.run(workspace).message, test::contains("an operation of the plan is not bound"));
  runner.bind(step, [](std::string_view, jv::Workspace, jv::backend::Stream) { return jv::Status{}; });
  CHECK_THAT(runner.run(workspace).message, test::contains("a branch of the graph is not bound"));
  CHECK(runner.executions() == std::vector<std::uint64_t>{0, 0, 0});
  runner.bind_branch(loop.body, [&](jv::BlockId& next) {
    next = loop.before;
    return jv::Status{};
  });
  CHECK_THAT(runner.run(workspace).message, test::contains("not one of its successors"));
}

}  // namespace runner_test
