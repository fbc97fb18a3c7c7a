#pragma once

#include <cstdint>

#include <jarnevon/ops/fft/detail/pass_kernel.hpp>
#include <jarnevon/ops/fft/detail/tiling.hpp>
#include <jarnevon/ops/fft/detail/transpose.hpp>

namespace jarnevon::detail {

/// Forward transforms of a smooth length: what a strategy's `launch` gets.
template <class T>
struct Transform {
  FftSource<T> source;
  FftSink<T> sink;
  Roots<T> roots;
  int length;
  std::int64_t batch;
  Complex<T>* spare;  ///< Room for all values between passes.
  Complex<T>* home;   ///< More such room. It may be the source's or the sink's.
};

/// Steps write `spare` and `home` in turn. The last pass writes each line where it read it, so it may work in place.
template <int Size, int Radix, class T>
Status run_passes(StrategyCall<FftShape> const& call, FftTiling const& tiling, Transform<T> const& transform) {
  if constexpr (fft_lds_elements(Size * Radix) * sizeof(Complex<T>) > portable_lds_bytes) {
    return {StatusCode::invalid_argument, "the tile is too large for LDS"};
  } else {
    auto const length = static_cast<unsigned>(transform.length);
    auto source = transform.source;
    auto const next = [&] { return source.data == transform.spare ? transform.home : transform.spare; };
    int done = 1;
    for (int const line_length : tiling.lengths(call.workload)) {
      auto const pass = tiling.pass(transform.length, line_length, done, transform.batch, call.device);
      done *= line_length;
      auto const sink = done == transform.length ? transform.sink : FftSink<T>{next(), length};
      JARNEVON_TRY(call.launch(pass.workgroups(transform.batch),
                               FftPassKernel<T, Size, Radix>{source, sink, transform.roots, transform.batch, pass}));
      source = FftSource<T>{sink.data, length};
      if (!pass.keeps_columns) continue;
      using Transpose = TransposeKernel<T>;
      JARNEVON_TRY(call.launch(transform.batch * Transpose::squares(pass.length) * Transpose::squares(pass.columns),
                               Transpose{source.data, next(), pass.length, pass.columns}));
      source.data = next();
    }
    return {};
  }
}

}  // namespace jarnevon::detail
