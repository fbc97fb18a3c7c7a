// What a selection costs, beside what it replaces. Compare cases within one run, as ratios to unordered_map.
#include <array>
#include <map>
#include <unordered_map>

#include "select_cases.hpp"
#include "tools/fit/fit.hpp"

namespace bench {
namespace {

void unordered_map(benchmark::State& state) {
  struct Hash {
    std::size_t operator()(Shape const& shape) const noexcept {
      std::size_t hash = 0;
      for (auto const size : {shape.m, shape.n, shape.k}) {
        hash ^= static_cast<std::size_t>(size) + 0x9e3779b97f4a7c15U + (hash << 6) + (hash >> 2);
      }
      return hash;
    }
  };
  auto const shapes = distinct_shapes(state.range(0));
  std::unordered_map<Shape, int, Hash> map;
  for (auto const& shape : shapes) map.emplace(shape, static_cast<int>(map.size() % 30));
  time_choices(state, random_draws(shapes), [&](Shape const& shape) { return map.find(shape)->second; });
}

void ladder(benchmark::State& state) {
  time_choices(state, random_draws(distinct_shapes(1000)), [](Shape const& shape) {
    if (shape.m < 64) return shape.n < 256 ? 0 : shape.k < 1024 ? 1 : 2;
    if (shape.n < 64) return shape.m < 256 ? 3 : shape.k < 1024 ? 4 : 5;
    if (shape.m * shape.n < 1 << 16) return shape.k < 512 ? 6 : 7;
    if (shape.m * shape.n < 1 << 20) return shape.m < shape.n ? 8 : 9;
    if (shape.k < 128) return 10;
    return shape.m % 128 == 0 && shape.n % 128 == 0 ? 11 : 12;
  });
}

/// The nearest of 1,000 measured shapes by the logarithms of the sizes, found by a scan.
void nearest_neighbour(benchmark::State& state) {
  auto const logs = [](Shape const& shape) {
    return std::array{std::log2(static_cast<float>(shape.m)), std::log2(static_cast<float>(shape.n)),
                      std::log2(static_cast<float>(shape.k))};
  };
  std::vector<std::array<float, 3>> points;
  for (auto const& shape : distinct_shapes(1000)) points.push_back(logs(shape));
  time_choices(state, distinct_shapes(4096, 9), [&](Shape const& shape) {
    auto const query = logs(shape);
    std::pair nearest{1e9F, 0};
    for (auto const& point : points) {
      float distance = 0;
      for (std::size_t i = 0; i < 3; ++i) distance += (point[i] - query[i]) * (point[i] - query[i]);
      if (distance < nearest.first) nearest = {distance, static_cast<int>(&point - points.data())};
    }
    return nearest.second;
  });
}

void time_selector(benchmark::State& state, jv::Selector<Thirty> const& selector, std::vector<Shape> const& shapes) {
  time_choices(state, random_draws(shapes), [&](Shape const& shape) { return dispatched(selector.select(shape)); });
}

void warm(benchmark::State& state) {
  auto const shapes = distinct_shapes(state.range(0));
  time_selector(state, jv::Selector<Thirty>{device, {.tables = {load_rows(noisy_table<Thirty>(shapes))}}}, shapes);
}

/// By classes, and never the same shape twice: no two draws share m and n, and k grows with each pass over them.
template <class Op>
void unseen(benchmark::State& state) {
  static std::map<std::int64_t, jv::LoadedTable> fitted;  // The library calls a case several times.
  if (!fitted.contains(state.range(0))) {
    auto table = noisy_table<Op>(distinct_shapes(state.range(0)));
    jv::tools::fit({std::vector<jv::Tunable>{{&jv::detail::operation_info<Op>}}}, table);
    fitted.emplace(state.range(0), load_rows(table));
  }
  auto draws = distinct_shapes(draw_count, 4);
  std::set<std::pair<std::int64_t, std::int64_t>> seen;
  std::erase_if(draws, [&](Shape const& shape) { return !seen.emplace(shape.m, shape.n).second; });

  jv::Selector<Op> const selector{device, {.tables = {fitted.at(state.range(0))}}};
  std::int64_t pass = 0;
  std::int64_t by_class = 0;
  time_choices(state, draws, [&](Shape const& draw) {
    pass += &draw == draws.data() ? 1 : 0;
    auto const decision = selector.select({draw.m, draw.n, draw.k + pass});
    by_class += decision.source() == jv::Source::classes ? 1 : 0;
    return dispatched(decision);
  });
  if (by_class == 0) state.SkipWithError("the classes never answered");
  state.counters["by_class"] = static_cast<double>(by_class) / static_cast<double>(pass * std::ssize(draws));
}

/// One selector for all of the benchmark's threads.
template <bool Recording>
void shared_selector(benchmark::State& state) {
  // Nothing flushes this environment, so the file is never written.
  static jv::detail::Environment environment{{.record = Recording ? "unwritten.csv" : ""}};
  static auto const shapes = distinct_shapes(1000);
  static jv::Selector<Thirty> const selector{make_engine(
      jv::detail::operation_info<Thirty>, device, {.tables = {load_rows(noisy_table<Thirty>(shapes))}}, environment)};
  time_selector(state, selector, shapes);
}

BENCHMARK(unordered_map)->Arg(1000)->Arg(10'000);
BENCHMARK(ladder);
BENCHMARK(nearest_neighbour);
BENCHMARK(warm)->Arg(1000)->Arg(10'000);
BENCHMARK(unseen<Thirty>)->Name("unseen")->Arg(1000)->Arg(10'000);
BENCHMARK(unseen<Eight>)->Name("unseen_of_8")->Arg(1000)->Arg(10'000);
BENCHMARK(shared_selector<false>)->Name("shared")->Threads(1)->Threads(2)->UseRealTime();
BENCHMARK(shared_selector<true>)->Name("recording")->Threads(1)->Threads(2)->UseRealTime();

}  // namespace
}  // namespace bench

BENCHMARK_MAIN();
