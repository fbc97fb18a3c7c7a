#include <hip/hip_runtime.h>

#include <functional>
#include <future>
#include <thread>

#include <jarnevon/tune/autotuner.hpp>

#include "support/toy.hpp"

namespace autotuner_test {

using Tuner = jv::Autotuner<toy::Op>;
using Sizes = std::vector<int>;

constexpr toy::Shape shape{.n = 1};

__global__ void nothing() {}

/// The library counts as tile 0.
int tile_of(jv::Decision<toy::Op> const& decision) {
  return decision.strategy() == "tile" ? decision.config<toy::Tile>().size : 0;
}

/// An application on a simulated clock. The scorer's choice is tile 1, which is slow. Tile 4 is the fastest but for
/// tile 8, which needs workspace.
class Application {
 public:
  Application() {
    clock() = 0;
    said().clear();
    jv::set_log_sink([](std::string_view message) { said().emplace_back(message); });
  }
  Application(Application const&) = delete;
  Application& operator=(Application const&) = delete;
  ~Application() {
    clock().reset();
    jv::set_log_sink(nullptr);
  }

  static std::optional<double>& clock() { return jv::detail::host::Scheduler::instance().simulated_us; }
  static std::vector<std::string>& said() {
    static std::vector<std::string> messages;
    return messages;
  }

  /// The runtime refuses the tile `refused`, and the tile `wrong` writes another value.
  auto launcher() {
    return [this](auto const& decision) {
      int const size = tile_of(decision);
      launched.push_back(size);
      before_launch(size);
      if (size == refused) return hipLaunchKernelGGL(nothing, 1, 2048, 0, nullptr);
      *clock() += time_us.at(size);
      result = size == wrong ? -value : value;
    };
  }

  /// The tiles that some calls launch. Each call must leave the right result.
  Sizes call(Tuner const& tuner, int calls, jv::Requirements const& requirements = {}, toy::Shape const& on = shape) {
    launched.clear();
    int faults = 0;
    for (int i = 0; i < calls; ++i) {
      result = 7;
      auto const output = jv::out(&result, 1);
      tuner.run(on, nullptr, is_checked ? jv::detail::Outputs{output} : jv::unchecked, launcher(), requirements);
      faults += result == value ? 0 : 1;
    }
    CHECK(faults == 0);
    return launched;
  }

  int warm_up(Tuner const& tuner) { return tile_of(tuner.warm_up(shape, nullptr, jv::out(&result, 1), launcher())); }

  jv::AutotunerOptions options() const { return {.table = folder.path("t.csv")}; }
  std::string table() const { return folder.read("t.csv"); }

  /// The status in the saved row of a tile, or "" if it has none.
  std::string status_of(int size) const {
    auto const saved = jv::detail::read_table(options().table).table;
    auto const row = std::ranges::find(saved.rows(), "tile;size=" + std::to_string(size), &jv::detail::Row::candidate);
    return row == saved.rows().end() ? "" : std::string{spelled(row->status)};
  }

  test::TemporaryFolder folder;
  std::map<int, double> time_us{{0, 300}, {1, 160}, {2, 200}, {4, 40}, {8, 10}};
  std::function<void(int size)> before_launch = [](int /*size*/) {};
  bool is_checked = true;
  int refused = -1;
  int wrong = -1;
  float value = 1e-9F;
  float result = 0;
  Sizes launched;
};

bool has(Sizes const& sizes, int size) { return std::ranges::count(sizes, size) > 0; }

TEST_CASE_METHOD(Application, "the winner is saved as checked, and the next run only checks it again") {
  {
    Tuner const tuner{toy::device, options()};
    auto const sizes = call(tuner, 1000);
    CHECK(sizes.front() == 1);
    CHECK(sizes.back() == 4);
    CHECK_FALSE(has(sizes, 8));
  }
  CHECK(status_of(4) == "ok");
  CHECK_THAT(table(), !test::contains("provisional"));
  auto const saved = table();
  CHECK(call(Tuner{toy::device, options()}, 5) == Sizes{4, 1, 4, 4, 4, 4});
  CHECK(table() == saved);
}

TEST_CASE_METHOD(Application, "unchecked calls launch once, and checked ones take nothing from them on trust") {
  is_checked = false;
  {
    Tuner const tuner{toy::device, options()};
    CHECK(call(tuner, 300).size() == 300);
    is_checked = true;
    wrong = 4;
    CHECK(call(tuner, 1) == Sizes{1});
  }
  CHECK(status_of(4) == "unchecked");
  CHECK(call(Tuner{toy::device, options()}, 1, {.determinism = jv::Determinism::run_to_run}) == Sizes{1});
  CHECK(call(Tuner{toy::device, options()}, 300).back() == 1);
  CHECK(status_of(4) == "wrong");
}

TEST_CASE_METHOD(Application, "a wrong candidate is launched once, also over other shapes and runs") {
  wrong = 4;
  {
    Tuner const tuner{toy::device, options()};
    CHECK(std::ranges::count(call(tuner, 300), 4) == 1);
    CHECK_FALSE(has(call(tuner, 300, {}, {.n = 2}), 4));
  }
  REQUIRE(said().size() == 1);
  CHECK_THAT(said().front(), test::contains("different outputs") && test::contains("size=4 and "));
  CHECK(status_of(4) == "wrong");
  CHECK_FALSE(has(call(Tuner{toy::device, options()}, 300), 4));
}

TEST_CASE_METHOD(Application, "a saved winner whose kernel was edited is found out") {
  call(Tuner{toy::device, options()}, 300);
  SECTION("it is now wrong") {
    wrong = 4;
    CHECK(call(Tuner{toy::device, options()}, 300).back() == 1);
    CHECK(status_of(4) == "wrong");
  }
  SECTION("it is now wrong, and the run begins with zeros") {
    wrong = 4;
    Tuner const tuner{toy::device, options()};
    float const real = std::exchange(value, 0);
    call(tuner, 1);
    call(tuner, 1);
    value = real;
    CHECK(warm_up(tuner) == 1);
  }
  SECTION("it is now slow") {
    std::swap(time_us[2], time_us[4]);
    CHECK(call(Tuner{toy::device, options()}, 300).back() == 2);
    CHECK(call(Tuner{toy::device, options()}, 1).front() == 2);
  }
}

TEST_CASE_METHOD(Application, "the fingerprint tells whether saved rows are about this code") {
  jv::detail::register_fingerprint("toy", "f0123456789ab-1a2b-89abcdef");
  call(Tuner{toy::device, options()}, 300);
  CHECK(call(Tuner{toy::device, options()}, 5) == Sizes(5, 4));
  jv::detail::register_fingerprint("toy", "fba9876543210-1a2b-89abcdef");
  CHECK(call(Tuner{toy::device, options()}, 1) == Sizes{1});
  jv::detail::register_fingerprint("toy", "");
}

TEST_CASE_METHOD(Application, "a check that cannot tell blames nobody, trusts nobody, and says why") {
  auto limited = options();
  std::string advice;
  SECTION("the result varies") {
    before_launch = [&](int /*size*/) { value *= 1.01F; };
    advice = "does not agree with itself";
  }
  SECTION("the result is zero") {
    value = 0;
    advice = "only zeros";
  }
  SECTION("the outputs are too large") {
    limited.check_bytes = 100;
    advice = "check_bytes";
  }
  {
    Tuner const tuner{toy::device, limited};
    CHECK(warm_up(tuner) == 1);
    CHECK(call(tuner, 100).back() == 1);
  }
  CHECK((status_of(2) + status_of(4)).empty());
  REQUIRE(said().size() == 1);
  CHECK_THAT(said().front(), test::contains(advice));
}

TEST_CASE_METHOD(Application, "an output that is read although it is named out keeps its right value") {
  Tuner const tuner{toy::device, options()};
  for (int i = 0; i < 100; ++i)
    tuner.run(shape, nullptr, jv::out(&result, 1), [&](auto const& /*decision*/) { ++result; });
  CHECK(result == 100);
  CHECK(said().size() == 1);
  CHECK_THAT(tuner.results(), !test::contains("wrong"));
}

TEST_CASE_METHOD(Application, "a refused launch is seen although the launcher returns nothing") {
  is_checked = GENERATE(false, true);
  refused = GENERATE(1, 4);
  CHECK(call(Tuner{toy::device, options()}, 300).back() == (refused == 1 ? 4 : 1));
  CHECK(hipGetLastError() == hipSuccess);
  CHECK(status_of(refused) == "not-compiled");
}

TEST_CASE_METHOD(Application, "a failure that nobody can make good reaches the application") {
  Tuner const tuner{toy::device, options()};
  auto const refuse = [](auto const& /*decision*/) { hipLaunchKernelGGL(nothing, 1, 2048, 0, nullptr); };
  for (int i = 0; i < 3; ++i) {
    tuner.run(shape, nullptr, jv::in_out(&result, 1), refuse);
    CHECK(hipGetLastError() != hipSuccess);
  }
  CHECK_FALSE(tuner.warm_up(shape, nullptr, jv::unchecked, refuse));
  CHECK(tuner.run({.n = 2}, nullptr, jv::unchecked, [](auto const&) { return hipErrorOutOfMemory; }) ==
        hipErrorOutOfMemory);
  CHECK_THROWS(tuner.run({.n = 2}, nullptr, jv::unchecked, [](auto const&) { throw std::runtime_error{"no"}; }));
  CHECK_THAT(tuner.results(), !test::contains("tile"));
}

TEST_CASE_METHOD(Application, "a passing failure neither ends the tuning nor is stored") {
  int countdown = GENERATE(range(1, 10));
  before_launch = [&](int /*size*/) {
    if (--countdown == 0) throw std::runtime_error{"cancelled"};
  };
  Tuner const tuner{toy::device, options()};
  for (int i = 0; i < 20; ++i) {
    try {
      tuner.run(shape, nullptr, jv::out(&result, 1), launcher());
    } catch (std::runtime_error const&) {
      CHECK(launched.back() == 1);
    }
  }
  CHECK(call(tuner, 200).back() == 4);
  REQUIRE(tuner.save());
  CHECK(status_of(1) + status_of(2) + status_of(4) == "okokok");
}

TEST_CASE_METHOD(Application, "the application's earlier error is left for it to read, and blamed on nobody") {
  Tuner const tuner{toy::device, options()};
  void* pool = nullptr;
  REQUIRE(hipMallocAsync(&pool, std::size_t{1} << 62, nullptr) == hipErrorOutOfMemory);
  CHECK(warm_up(tuner) == 4);
  refused = 4;
  CHECK(call(tuner, 1100, {}, {.n = 2}).size() == 1100);
  CHECK(said().size() == 1);

  // A launcher that reads the error has launched all the same.
  launched.clear();
  auto const reads_error = [&](auto const& decision) {
    launcher()(decision);
    return hipGetLastError();
  };
  CHECK(tuner.run({.n = 2}, nullptr, jv::unchecked, reads_error) == hipErrorOutOfMemory);
  CHECK(launched.size() == 1);
}

TEST_CASE_METHOD(Application, "exploring obeys supports, bans, pins, determinism, capture, the share and freezing") {
  CHECK(has(call(Tuner{toy::device}, 300, {.max_workspace_bytes = 100}), 8));
  CHECK_FALSE(has(call(Tuner{toy::device}, 300, {}, {.n = 1, .alignment = 4}), 4));
  CHECK_FALSE(has(call(Tuner{toy::device, {.selector = {.bans = "*=4"}}}, 300), 4));
  CHECK(call(Tuner{toy::device, {.selector = {.pins = "*=2"}}}, 50) == Sizes(50, 2));
  CHECK(call(Tuner{toy::device}, 50, {.candidate = "tile;size=2"}) == Sizes(50, 2));
  CHECK(call(Tuner{toy::device, {.share = 0}}, 200) == Sizes(200, 1));

  Tuner const tuner{toy::device};
  CHECK(call(tuner, 100, {.determinism = jv::Determinism::run_to_run}) == Sizes(100, 1));
  CHECK(jv::detail::host::run_captured(nullptr, [&] {
    CHECK(call(tuner, 100) == Sizes(100, 1));
    CHECK_THAT(std::string{tuner.warm_up(shape, nullptr, jv::unchecked, launcher()).reason()},
               test::contains("captured"));
    return jv::Status{};
  }));
  tuner.freeze();
  CHECK(call(tuner, 100) == Sizes(100, 1));
}

TEST_CASE_METHOD(Application, "what one run had to leave out is tried by the next") {
  auto banning = options();
  banning.selector.bans = "*=4";
  CHECK(warm_up(Tuner{toy::device, banning}) == 1);
  CHECK(call(Tuner{toy::device, options()}, 300).back() == 4);
}

TEST_CASE_METHOD(Application, "another table's rows settle a shape, unless they are another GPU's") {
  auto const row = [](std::string const& device) {
    return toy::load(toy::header + toy::row("n=1;layout=row", "tile;size=2", "5", device));
  };
  CHECK(call(Tuner{toy::device, {.selector = {.tables = {row("gfx942-cu304-wave64")}}}}, 50) == Sizes(50, 2));
  auto const sizes =
      call(Tuner{toy::device, {.selector = {.tables = {row("gfx90a-cu104-wave64")}, .borrow = "vendor"}}}, 300);
  CHECK(sizes.front() == 2);
  CHECK(sizes.back() == 4);
}

TEST_CASE_METHOD(Application, "a warm-up decides at once, and other ranks adopt its results") {
  Tuner const first{toy::device, options()};
  CHECK(warm_up(first) == 4);
  CHECK(call(first, 3) == Sizes(3, 4));
  Tuner const second{toy::device};
  CHECK_FALSE(second.adopt("nonsense"));
  auto const results = first.results();
  for (auto const* const rank : {&first, &second}) {
    REQUIRE(rank->adopt(results));
    CHECK(call(*rank, 50) == Sizes(50, 4));
  }
  REQUIRE(first.save());
  CHECK(status_of(4) == "ok");

  wrong = 4;
  Tuner const third{toy::device};
  CHECK(warm_up(third) == 1);
  REQUIRE(third.adopt(results));
  CHECK_FALSE(has(call(third, 5), 4));
}

TEST_CASE_METHOD(Application, "a winner that fails later is replaced for that call") {
  Tuner const tuner{toy::device};
  call(tuner, 1000);
  auto const fails = [&](auto const& decision) {
    launcher()(decision);
    return launched.back() == 4 ? jv::Status{jv::StatusCode::backend_error, "halfway"} : jv::Status{};
  };
  CHECK(tuner.run(shape, nullptr, jv::out(&result, 1), fails));
  CHECK(launched.back() == 1);
  CHECK_FALSE(tuner.run(shape, nullptr, jv::in_out(&result, 1), fails));
}

struct Plain {
  static constexpr std::string_view name = "plain";
  int size;
};
struct Planned {
  static constexpr std::string_view name = "planned";
  static constexpr bool needs_preparation = true;
  int size;
};

}  // namespace autotuner_test

BOOST_HANA_ADAPT_STRUCT(autotuner_test::Plain, size);
BOOST_HANA_ADAPT_STRUCT(autotuner_test::Planned, size);

namespace autotuner_test {

struct WithPlans {
  static constexpr std::string_view name = "with-plans";
  using Workload = toy::Shape;
  static constexpr auto candidates = jv::join(jv::only(Plain{1}), jv::space(jv::axis(&Planned::size, {2, 4})));
  static constexpr Plain prefer(toy::Shape const& /*shape*/, jv::Device const& /*device*/) { return {1}; }
};

TEST_CASE_METHOD(Application, "a candidate that needs preparation is launched only while it is the prepared one") {
  int countdown = GENERATE(0, 1, 2, 5, 9);
  std::string_view prepared;
  std::string_view last;
  int unprepared = 0;
  auto const launch = [&](jv::Decision<WithPlans> const& decision) {
    if (!prepared.empty() && --countdown == 0) return hipErrorOutOfMemory;
    last = decision.id();
    unprepared += decision.strategy() == "planned" && last != prepared ? 1 : 0;
    *clock() += last == "planned;size=2" ? 10 : 100;
    result = value;
    return hipSuccess;
  };
  // The second run finds the first one's winner in its table.
  for (int run = 0; run < 2; ++run) {
    prepared = {};
    jv::Autotuner<WithPlans> const tuner{toy::device, options()};
    for (int i = 0; i < 50; ++i) tuner.run(shape, nullptr, jv::out(&result, 1), launch);
    auto const prepare = [&](auto const& decision) { prepared = decision.id(); };
    CHECK(tuner.warm_up(shape, nullptr, jv::out(&result, 1), launch, prepare).id() == "planned;size=2");
    for (int i = 0; i < 50; ++i) tuner.run(shape, nullptr, jv::out(&result, 1), launch);
    CHECK(last == "planned;size=2");
  }
  CHECK(unprepared == 0);
}

TEST_CASE_METHOD(Application, "shapes that never repeat are told of buckets, once") {
  Tuner const tuner{toy::device};
  int const calls_of_each = GENERATE(1, 3);
  for (int n = 0; n < 2100; ++n) {
    for (int i = 0; i < calls_of_each; ++i) tuner.run({.n = n}, nullptr, jv::unchecked, launcher());
  }
  REQUIRE(said().size() == 1);
  CHECK_THAT(said().front(), test::contains("bucketed"));
}

TEST_CASE_METHOD(Application, "threads go on calling while a save waits for the file, and while others adopt") {
  Tuner const tuner{toy::device, options()};
  call(tuner, 300);
  auto const call_some = [&] {
    for (int i = 0; i < 300; ++i) tuner.run({.n = 2 + i % 50}, nullptr, jv::unchecked, [](auto const& /*decision*/) {});
  };
  std::future<jv::Result<void>> saved;
  {
    jv::detail::FileUpdate const busy{options().table};
    saved = std::async(std::launch::async, [&] { return tuner.save(); });
    call_some();
  }
  CHECK(saved.get());
  std::vector<std::future<jv::Result<void>>> adopted;
  for (int thread = 0; thread < 4; ++thread) {
    adopted.push_back(std::async(std::launch::async, [&] {
      call_some();
      return tuner.adopt(tuner.results());
    }));
  }
  for (auto& one : adopted) CHECK(one.get());
  CHECK(call(tuner, 3) == Sizes(3, 4));
}

TEST_CASE_METHOD(Application, "a static tuner saves when it is destroyed, and goes on serving") {
  alignas(Tuner) static std::byte storage[sizeof(Tuner)];
  auto const* const tuner = new (storage) Tuner{toy::device, options()};
  call(*tuner, 300);
  tuner->~Tuner();
  CHECK(status_of(4) == "ok");
  // As another thread may, while the process exits.
  CHECK(call(*tuner, 3) == Sizes(3, 4));
  CHECK(call(*tuner, 3, {}, {.n = 2}) == Sizes(3, 2));
}

}  // namespace autotuner_test
