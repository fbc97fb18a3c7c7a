#pragma once

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/jarnevon.hpp>
#include <jarnevon/table/detail/file/table.hpp>
#include <jarnevon/tune/random.hpp>

// The operation, shapes and tables that bench_select measures with.
namespace bench {

namespace jv = jarnevon;

struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  friend auto operator<=>(Shape const&, Shape const&) = default;
};

struct Tile {
  static constexpr std::string_view name = "tile";
  int rows;
  int columns;

  constexpr jv::Score score(Shape const& shape, jv::Device const& device) const {
    auto const waves =
        jv::cost::waves(jv::cost::ceil_div(shape.m, rows) * jv::cost::ceil_div(shape.n, columns), device.compute_units);
    return jv::predicted_ns(waves * (shape.k * (rows * columns / 64 + rows + columns) / 64 + 2000),
                            "the fewest, cheapest waves");
  }
};

}  // namespace bench

BOOST_HANA_ADAPT_STRUCT(bench::Shape, m, n, k);
BOOST_HANA_ADAPT_STRUCT(bench::Tile, rows, columns);

namespace bench {

struct Thirty {
  static constexpr std::string_view name = "bench";
  using Workload = Shape;
  static constexpr auto candidates = jv::grid<Tile>({8, 16, 32, 64, 128, 256}, {16, 32, 64, 128, 256});
};

struct Eight : Thirty {
  static constexpr auto candidates = jv::grid<Tile>({32, 64, 128, 256}, {32, 128});
};

inline constexpr auto device = jv::devices::mi300x;
inline constexpr std::size_t draw_count = 65'536;

/// Distinct shapes, spread evenly over the logarithms from 32 to 16,384.
inline std::vector<Shape> distinct_shapes(std::int64_t count, std::uint64_t seed = 1) {
  jv::Random random{seed};
  auto const size = [&] { return std::llround(std::exp2(random.real(5, 14))); };
  std::set<Shape> seen;
  std::vector<Shape> shapes;
  while (std::ssize(shapes) < count) {
    if (Shape const shape{size(), size(), size()}; seen.insert(shape).second) shapes.push_back(shape);
  }
  return shapes;
}

inline std::vector<Shape> random_draws(std::vector<Shape> const& shapes) {
  jv::Random random{2};
  std::vector<Shape> draws(draw_count);
  for (auto& draw : draws) draw = shapes[random.bits() % shapes.size()];
  return draws;
}

/// A row for every candidate and shape: the scorer's time with 10% noise, so that winners vary as measured ones do.
/// The scorer's favourite is slower than it thinks, or `fit` would leave the choice to the scorer.
template <class Op>
jv::detail::Table noisy_table(std::vector<Shape> const& shapes) {
  jv::Random random{3};
  jv::detail::Table table;
  auto const device_name = to_string(device);
  for (auto const& shape : shapes) {
    auto const workload = format_workload(jv::detail::operation_info<Op>.fields, jv::detail::encode(shape));
    double surprise = 1.5;
    for (auto const& ranked : jv::rank<Op>(shape, device)) {
      table.add(
          {.operation = Op::name,
           .device = device_name,
           .workload = workload,
           .candidate = ranked.id,
           .revision = 1,
           .time_us = static_cast<double>(-ranked.score) / 1000 * random.real(0.9, 1.1) * std::exchange(surprise, 1)});
    }
  }
  return table;
}

/// Times `choose(shape)` over the draws, in turn. Its results are added up, so none can be left out.
template <class Choose>
void time_choices(benchmark::State& state, std::vector<Shape> const& draws, Choose const& choose) {
  std::int64_t sum = 0;
  for (auto const& draw : draws) sum += choose(draw);
  while (state.KeepRunningBatch(std::ssize(draws))) {
    for (auto const& draw : draws) sum += choose(draw);
    benchmark::DoNotOptimize(sum);
  }
  state.SetItemsProcessed(state.iterations());
}

/// What a caller does with a decision: reach the chosen type.
template <class Decision>
JARNEVON_INLINE int dispatched(Decision const& decision) {
  return jv::dispatch(decision, [](auto candidate) { return candidate.config.rows * 3 + candidate.config.columns; });
}

}  // namespace bench
