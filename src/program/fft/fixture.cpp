#include <cstddef>
#include <memory>

#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/fft/fft.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "program/fft/problem.hpp"
#include "program/operations.hpp"

namespace jarnevon::builtin {
namespace {

using Memory = backend::Buffer<std::byte>;

Memory allocated(std::size_t bytes) { return detail::or_throw<BackendError>(Memory::uninitialised(bytes)); }

/// The tables are made once, outside what is timed, as an application makes them outside its loop.
template <class T>
Launcher<Fft> prepare(FftShape const& shape, Fixture& fixture) {
  FftProblem<T> const problem{shape, fixture};
  auto const for_tables = select<Fft>({.n = shape.n, .type = shape.type}, fixture.device());
  auto const tables = std::make_shared<Memory>(allocated(fft_table_bytes(shape)));
  auto const scratch = allocated(for_tables.workspace_bytes());
  detail::or_throw(prepare_fft<T>(for_tables, tables->bytes(), scratch.bytes()));
  detail::or_throw(backend::synchronize({}));
  return [=](Decision<Fft> const& decision, Workspace workspace, backend::Stream stream) {
    return fft(decision, problem.arguments(), tables->bytes(), workspace, stream);
  };
}

}  // namespace

Tunable fft_tunable() {
  return tunable<Fft>([](FftShape const& shape, Fixture& fixture) {
    return shape.type == Scalar::f32 ? prepare<float>(shape, fixture) : prepare<double>(shape, fixture);
  });
}

}  // namespace jarnevon::builtin
