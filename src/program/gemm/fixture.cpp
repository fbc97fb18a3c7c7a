#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <jarnevon/ops/gemm/gemm.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "program/gemm/blas_handle.hpp"
#include "program/gemm/problem.hpp"
#include "program/limits.hpp"
#include "program/operations.hpp"

namespace jarnevon {

template Status gemm(Decision<Gemm> const&, GemmArguments<Half> const&, Workspace, backend::Stream);
template Status gemm(Decision<Gemm> const&, GemmArguments<BFloat16> const&, Workspace, backend::Stream);
template Status gemm(Decision<Gemm> const&, GemmArguments<float> const&, Workspace, backend::Stream);
template Status gemm(Decision<Gemm> const&, GemmArguments<double> const&, Workspace, backend::Stream);

}  // namespace jarnevon

namespace jarnevon::builtin {
namespace {

template <class T>
std::vector<T> narrowed(std::vector<float> const& values) {
  std::vector<T> result;
  result.reserve(values.size());
  for (float const value : values) result.push_back(static_cast<T>(value));
  return result;
}

template <class T>
Launcher<Gemm> prepare(GemmShape const& shape, Fixture& fixture) {
  auto const m = static_cast<double>(shape.m);
  auto const n = static_cast<double>(shape.n);
  auto const k = static_cast<double>(shape.k);
  auto const bytes = static_cast<double>(shape.batch) * (m * k + k * n + m * n) * sizeof(T);
  auto const multiplications = static_cast<double>(shape.batch) * m * n * k;
  check_problem_size(bytes, fixture.device());
  if (fixture.device().vendor == Vendor::host && multiplications > 0x1p33) {
    throw InputError{"the product needs more than 2^33 multiplications, the limit on the host backend"};
  }

  GemmProblem const problem{shape};
  int const alignment = shape.alignment < 16 ? shape.alignment : 256;
  auto const a = fixture.input(narrowed<T>(problem.a), alignment);
  auto const b = fixture.input(narrowed<T>(problem.b), alignment);
  auto const is_right = [wanted = narrowed<T>(problem.c)](std::size_t index, T const& actual) {
    return static_cast<detail::Accumulator<T>>(actual) == static_cast<detail::Accumulator<T>>(wanted[index]);
  };
  auto const c = fixture.output(Expected<T>{problem.c.size(), is_right}, alignment);
  fixture.work(bytes, 2 * multiplications);

  BlasHandle const blas{shape.blas};
  return [=](Decision<Gemm> const& decision, Workspace workspace, backend::Stream stream) {
    GemmArguments<T> arguments{shape.m, shape.n, shape.k,       {a.data()},    {b.data()}, {c.data()},
                               1,       0,       shape.trans_a, shape.trans_b, shape.batch};
    blas.lend_to(arguments);
    return gemm(decision, arguments, workspace, stream);
  };
}

}  // namespace

Tunable gemm_tunable() {
  return tunable<Gemm>([](GemmShape const& shape, Fixture& fixture) {
    if (shape.type == Scalar::f16) return prepare<Half>(shape, fixture);
    if (shape.type == Scalar::bf16) return prepare<BFloat16>(shape, fixture);
    return shape.type == Scalar::f32 ? prepare<float>(shape, fixture) : prepare<double>(shape, fixture);
  });
}

}  // namespace jarnevon::builtin
