// Candidates with planted faults. Each is faster than the honest one, and none may win.
#include <chrono>
#include <csignal>
#include <thread>

#include <jarnevon/core/dispatch.hpp>
#include <jarnevon/table/detail/file/read.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "cli/command.hpp"

namespace planted_test {

enum class Fault : std::uint8_t {
  none,
  crash,
  crash_later,
  hang,
  wrong,
  skip,
  underrun,
  overrun,
  workspace_overrun,
  writes_input
};

struct Shape {
  int n = 0;
};

struct Doubler {
  static constexpr std::string_view name = "double";
  Fault fault;

  constexpr std::size_t workspace_bytes(Shape const& /*shape*/, jv::Device const& /*device*/) const { return 16; }
  constexpr jv::Score score(Shape const& /*shape*/, jv::Device const& /*device*/) const {
    return jv::preferred_if(fault == Fault::wrong, "planted");
  }
};

}  // namespace planted_test

JARNEVON_ADAPT_ENUM(planted_test::Fault, none, crash, crash_later, hang, wrong, skip, underrun, overrun,
                    workspace_overrun, writes_input);
BOOST_HANA_ADAPT_STRUCT(planted_test::Shape, n);
BOOST_HANA_ADAPT_STRUCT(planted_test::Doubler, fault);

namespace planted_test {

struct Op {
  static constexpr std::string_view name = "planted";
  using Workload = Shape;
  static constexpr auto candidates =
      jv::grid<Doubler>({Fault::none, Fault::crash, Fault::crash_later, Fault::hang, Fault::wrong, Fault::skip,
                         Fault::underrun, Fault::overrun, Fault::workspace_overrun, Fault::writes_input});
};

void double_in_place(Fault fault, int const* input, std::span<int> values, int* output, jv::Workspace workspace) {
  static int late_calls = 0;
  // A buffer that was not restored between launches holds doubled values.
  if (fault == Fault::crash || (fault == Fault::crash_later && ++late_calls > 1) || values[0] != 3) std::raise(SIGSEGV);
  std::this_thread::sleep_for(std::chrono::microseconds{fault == Fault::hang   ? 1'000'000'000
                                                        : fault == Fault::none ? 300
                                                                               : 0});
  for (int& value : values) value *= fault == Fault::wrong ? 3 : *input;
  if (fault != Fault::skip) *output = -1;  // The same bits as the usual poison.
  if (fault == Fault::underrun) *(values.data() - 1) = 0;
  if (fault == Fault::overrun) *(values.data() + values.size()) = 0;
  if (fault == Fault::workspace_overrun) *(workspace.data() + workspace.size()) = std::byte{0};
  if (fault == Fault::writes_input) *const_cast<int*>(input) = 0;
}

jv::Tunable planted_tunable() {
  return jv::tunable<Op>([](Shape const& shape, jv::Fixture& fixture) {
    auto const count = static_cast<std::size_t>(shape.n);
    auto const factor = fixture.input(std::vector{2});
    auto const values = fixture.in_out(std::vector(count, 3), jv::exactly(std::vector(count, 6)));
    auto const output = fixture.output(jv::exactly(std::vector{-1}));
    return [=](jv::Decision<Op> const& decision, jv::Workspace workspace, jv::backend::Stream) {
      jv::dispatch(decision, [&](auto candidate) {
        double_in_place(candidate.config.fault, factor.data(), {values.data(), count}, output.data(), workspace);
      });
    };
  });
}

TEST_CASE("planted faults are caught and recorded, and the rest of the run completes") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  auto const shapes = folder.write("s.csv", "n\n5\n6\n");
  std::vector<std::string> tune{"tune", "--profile", shapes, "--timeout", "0.7", "--rotating",
                                "0.03", "--iters",   "50",   "-o",        table};
  auto const tuned = test::command(tune, {planted_tunable()});
  CHECK(tuned.status == 1);
  CHECK_THAT(tuned.err, test::contains("WRONG RESULTS on 2 shapes"));
  CHECK_THAT(tuned.err, test::contains("Segmentation fault") &&
                            test::contains("fault=skip: wrong: buffer 3 was not written") &&
                            test::contains("a write before its start") && test::contains("the workspace was overrun"));
  auto read = jv::detail::read_table(table);
  read.table.set_summary({});
  REQUIRE(read.table.rows().size() == 20);
  for (auto const& row : read.table.rows()) {
    auto const fault = row.candidate.substr(row.candidate.find('=') + 1);
    CAPTURE(fault);
    CHECK(spelled(row.status) == (fault == "none"              ? "ok"
                                  : fault == "hang"            ? "timed-out"
                                  : fault.starts_with("crash") ? "crashed"
                                                               : "wrong"));
  }
  CHECK(test::command(tune, {planted_tunable()}).status == 1);
  tune.emplace_back("--allow-wrong");
  CHECK_THAT(test::succeed(tune, {planted_tunable()}).out, test::contains("skipped 2"));
  CHECK(test::command({"table", "check", table, "--covers", shapes}, {planted_tunable()}).status == 1);
  test::succeed({"table", "check", table, "--covers", shapes, "--allow-wrong"}, {planted_tunable()});
  CHECK(test::succeed({"explain", "planted", "n=7", "--table", table, "--json"}, {planted_tunable()}).json()["id"] !=
        "double;fault=wrong");

  auto const tuned_run = test::succeed({"run", "planted", "n=5", "--table", table, "--json"}, {planted_tunable()});
  CHECK(tuned_run.json()["id"] == "double;fault=none");
  auto const untuned_run = test::command({"run", "planted", "n=5", "--json"}, {planted_tunable()});
  CHECK(untuned_run.status == 1);
  CHECK(untuned_run.json()["verified"] == false);
}

TEST_CASE("the timeout does not cover the host's checking") {
  auto const slow_to_check = jv::tunable<Op>([](Shape const& /*shape*/, jv::Fixture& fixture) {
    fixture.check([] {
      std::this_thread::sleep_for(std::chrono::milliseconds{300});
      return true;
    });
    return [](jv::Decision<Op> const&, jv::Workspace, jv::backend::Stream) {};
  });
  test::TemporaryFolder const folder;
  test::succeed({"tune", "planted", "n=1", "--top", "1", "--timeout", "0.2", "-o", folder.path("t.csv")},
                {slow_to_check});
}

}  // namespace planted_test
