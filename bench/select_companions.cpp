// The other ways to a warm decision: from C, from an autotuner, by a Kernel's call, and with a parameter that is read
// at run time.
#include <jarnevon/jarnevon.h>

#include <jarnevon/kernel.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/tune/autotuner.hpp>

#include "select_cases.hpp"

namespace bench {

struct Splitting {
  int rows;
  int columns;
  int splits;
};

}  // namespace bench

JARNEVON_ADAPT_STRUCT(bench::Splitting, rows, columns, splits);

namespace bench {
namespace {

void from_c(benchmark::State& state) {
  auto const shapes = distinct_shapes(1000);
  auto const text = format_table(noisy_table<Thirty>(shapes));
  jarnevon_table* table = nullptr;
  if (jarnevon_open_bytes(text.data(), text.size(), nullptr, nullptr, &table) != JARNEVON_OK)
    return state.SkipWithError(jarnevon_last_error());
  time_choices(state, random_draws(shapes), [&](Shape const& shape) {
    std::int64_t const workload[] = {shape.m, shape.n, shape.k};
    jarnevon_choice choice;
    jarnevon_select(table, workload, 3, nullptr, nullptr, &choice);
    return choice.candidate;
  });
  jarnevon_close(table);
}

void autotuned(benchmark::State& state) {
  auto const shapes = distinct_shapes(1000);
  jv::Autotuner<Thirty> const tuner{device, {.selector = {.tables = {load_rows(noisy_table<Thirty>(shapes))}}}};
  time_choices(state, random_draws(shapes), [&](Shape const& shape) {
    int result = 0;
    tuner.run(shape, nullptr, jv::unchecked, [&](auto const& decision) { result = dispatched(decision); });
    return result;
  });
}

/// Like `dispatched`, this launch only gives a constant of the chosen type, which compilers look up in a table.
struct Naming : Thirty {
  static auto buffers(Shape const&) { return jv::buffers(jv::out<int>(1)); }

  template <class C>
  static jv::Status launch(C, jv::Call<Naming> const&, int* /*result*/) {
    return {.message = C::id().data()};
  }
};

/// This one has code for each kernel, as real ones have. Shuffled shapes make the processor mispredict the jump to it.
struct Jumping : Naming {
  template <class C>
  static void launch(C, jv::Call<Jumping> const&, int* result) {
    *result = C::config.rows * 3 + C::config.columns;
  }
};

template <class Op>
void one_line(benchmark::State& state) {
  static auto const shapes = distinct_shapes(1000);
  jv::Kernel<Op> const kernel{[] {
    return jv::SelectorOptions{.tables = {load_rows(noisy_table<Thirty>(shapes))}, .borrow = to_string(device)};
  }};
  time_choices(state, random_draws(shapes), [&](Shape const& shape) {
    int result = 0;
    auto const status = kernel(shape, nullptr, &result);
    return result + status.message[0];
  });
}

template <int Splits>
struct WithSplits {
  static constexpr std::string_view name = "splits";
  using Workload = Shape;
  static constexpr auto candidates =
      jv::space(jv::axis(&Splitting::rows, {64, 128}), jv::axis(&Splitting::columns, {1, 8}),
                jv::runtime(&Splitting::splits, jv::range(1, Splits)));
  static constexpr Splitting prefer(Shape const& shape, jv::Device const&) {
    return {shape.m < 512 ? 64 : 128, shape.n < 512 ? 1 : 8, 1 + static_cast<int>(shape.k % Splits)};
  }
};

template <int Splits>
void splits(benchmark::State& state) {
  jv::Selector<WithSplits<Splits>> const selector{device};
  time_choices(state, random_draws(distinct_shapes(1000)), [&](Shape const& shape) {
    auto const decision = selector.select(shape);
    return dispatched(decision) + decision.config().splits;
  });
}

/// Without `dispatch`.
void read_splits(benchmark::State& state) {
  jv::Selector<WithSplits<304>> const selector{device};
  time_choices(state, random_draws(distinct_shapes(1000)), [&](Shape const& shape) {
    auto const config = selector.select(shape).config();
    return config.rows * 3 + config.columns + config.splits;
  });
}

BENCHMARK(from_c);
BENCHMARK(autotuned);
BENCHMARK(one_line<Naming>)->Name("one_line");
BENCHMARK(one_line<Jumping>)->Name("one_line_jumping");
BENCHMARK(splits<3>)->Name("3_splits");
BENCHMARK(splits<304>)->Name("304_splits");
BENCHMARK(read_splits);

}  // namespace
}  // namespace bench
