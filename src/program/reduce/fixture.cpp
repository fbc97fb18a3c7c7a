#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include <jarnevon/ops/reduce/reduce.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "program/limits.hpp"
#include "program/operations.hpp"

namespace jarnevon::builtin {
namespace {

template <class T, class Combine>
Launcher<Reduce> prepare(ReduceShape const& shape, Fixture& fixture) {
  check_problem_size(static_cast<double>(shape.n) * sizeof(T), fixture.device());
  // Partial sums grow like the root of n, and must stay below 2^24 to be exact in a float.
  auto const limit =
      static_cast<std::int64_t>(std::clamp(0x1p20 / std::sqrt(static_cast<double>(shape.n) + 1), 1.0, 1000.0));
  using Exact = std::conditional_t<std::is_same_v<T, BFloat16>, float, T>;
  // In bfloat16 only a total up to 256 shows a missing value.
  auto values = Random{}.whole_numbers<Exact>(shape.n, std::is_same_v<T, Exact> ? limit : 1);
  if (shape.op == ReduceOperator::max && !values.empty()) values.back() = 2000;  // The end is what kernels miss.
  auto const total = static_cast<T>(std::accumulate(values.begin(), values.end(), Exact{-7}, Combine{}));
  T const initial{-7};

  auto const input =
      fixture.input(std::vector<T>(values.begin(), values.end()), shape.alignment < 16 ? shape.alignment : 256);
  auto const output = fixture.output(Expected<T>{
      1, [total](std::size_t, T const& found) { return static_cast<Exact>(found) == static_cast<Exact>(total); }});
  fixture.work(static_cast<double>(shape.n) * sizeof(T), static_cast<double>(shape.n));
  return [=](Decision<Reduce> const& decision, Workspace workspace, backend::Stream stream) {
    return reduce(decision, ReduceArguments<T, Combine>{input.data(), shape.n, output.data(), initial}, workspace,
                  stream);
  };
}

}  // namespace

Tunable reduce_tunable() {
  return tunable<Reduce>([](ReduceShape const& shape, Fixture& fixture) {
    bool const sum = shape.op == ReduceOperator::sum;
    if (sum && shape.type == Scalar::f32) return prepare<float, Sum>(shape, fixture);
    if (sum && shape.type == Scalar::bf16) return prepare<BFloat16, Sum>(shape, fixture);
    if (sum && shape.type == Scalar::f64) return prepare<double, Sum>(shape, fixture);
    if (sum && shape.type == Scalar::i32) return prepare<std::int32_t, Sum>(shape, fixture);
    if (shape.op == ReduceOperator::max && shape.type == Scalar::f32) return prepare<float, Max>(shape, fixture);
    throw InputError{
        "this program has reduce kernels for the sum of bf16, f32, f64 or i32, and the max of f32; others need a tuner "
        "of "
        "your own"};
  });
}

}  // namespace jarnevon::builtin
