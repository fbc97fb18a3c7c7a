// The `heuristic` case of bench_select: all built-in GEMM candidates are scored at every call.
#include <jarnevon/ops/gemm/gemm.hpp>

#include "select_cases.hpp"

namespace bench {
namespace {

void heuristic(benchmark::State& state) {
  jv::Selector<jv::Gemm> const selector{device};
  auto const choose = [&](Shape const& shape) {
    return jv::dispatch(selector.select({shape.m, shape.n, shape.k}),
                        [](auto candidate) { return static_cast<int>(candidate.id().size()); });
  };
  // Other shapes fill the memo first, so that none of the timed ones is ever remembered.
  for (std::int64_t m = 1; m <= 200'000; ++m) benchmark::DoNotOptimize(choose({m, 1, 1}));
  time_choices(state, distinct_shapes(draw_count), choose);
}

BENCHMARK(heuristic);

}  // namespace
}  // namespace bench
