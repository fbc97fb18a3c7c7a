#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include <jarnevon/core/space.hpp>
#include <jarnevon/ops/fft/fixed_order.hpp>
#include <jarnevon/ops/fft/in_lds.hpp>
#include <jarnevon/ops/fft/multi_pass.hpp>
#include <jarnevon/ops/fft/tables.hpp>

namespace jarnevon {

/// For another set of candidates, derive from this and declare `candidates` again.
struct Fft {
  static constexpr std::string_view name = "fft";
  static constexpr bool needs_preparation = true;
  using Workload = FftShape;
  static constexpr std::array field_rules{unkeyed(&FftShape::inverse), unkeyed(&FftShape::in_place),
                                          unkeyed(&FftShape::alignment)};

  // Only the workgroup size and the radix are compiled into a kernel.
  static constexpr auto general = only(fourier::FixedOrder{});
  static constexpr auto candidates =
      join(grid<fourier::InLds>({128, 256}, {8, 16}),
           grid<fourier::MultiPass>({128, 256}, {8, 16}, {32, 128}, {fourier::Transpose::fused}),
           grid<fourier::MultiPass>({256}, {8, 16}, {64}, {fourier::Transpose::fused, fourier::Transpose::separate}),
           general);

  static constexpr Support accepts(FftShape const& shape) {
    if (shape.n < 0 || shape.n > detail::max_fft_length) return unsupported("n must be from 0 to 2^27");
    if (shape.batch < 0 || cost::times(shape.batch, std::max<std::int64_t>(shape.n, 1)) > std::int64_t{1} << 32) {
      return unsupported("n times batch must be from 0 to 2^32");
    }
    if (shape.type != Scalar::f32 && shape.type != Scalar::f64) return unsupported("type must be f32 or f64");
    return supported_if(shape.alignment >= detail::element_size(shape),
                        "the arrays must be aligned to a whole complex number");
  }
};

namespace detail {

template <class Op, std::uint64_t Edition>
Status check_tables(Decision<Op, Edition> const& decision, std::span<std::byte const> tables) {
  if (tables.size() != fft_table_bytes(decision.workload())) {
    return {StatusCode::invalid_argument, "the tables do not have the size fft_table_bytes(decision.workload())"};
  }
  if (alignment_of(tables.data()) < 16) return {StatusCode::invalid_argument, "the tables are not aligned to 16 bytes"};
  return {};
}

}  // namespace detail

/// Fills `tables`, which is `fft_table_bytes(decision.workload())` of device memory, with twiddle factors and
/// Bluestein's chirp. They depend on `n` and `T` alone, so they serve every later call with those, whatever its batch,
/// direction or decision. Like `fft`, it runs on `stream` and can be captured.
template <class T, class Op, std::uint64_t Edition>
Status prepare_fft(Decision<Op, Edition> const& decision, std::span<std::byte> tables, Workspace workspace,
                   backend::Stream stream = {}) {
  auto shape = decision.workload();
  shape.type = scalar_of<T>;
  JARNEVON_TRY(detail::check_call(decision, shape, workspace));
  JARNEVON_TRY(detail::check_tables(decision, tables));
  detail::FftTableLayout const layout{shape.n};
  if (layout.bluestein() && shape.batch == 0) {
    return {StatusCode::invalid_argument, "the tables for this length need a decision for a batch of at least 1"};
  }
  auto* const entries = reinterpret_cast<Complex<T>*>(tables.data());
  JARNEVON_TRY(backend::launch(decision.device(), stream,
                               cost::ceil_div(layout.end, detail::FftTablesKernel<T>::workgroup_size),
                               detail::FftTablesKernel<T>{layout, entries}));
  if (!layout.bluestein()) return {};

  auto const length = static_cast<unsigned>(layout.length);
  auto const scale = static_cast<T>(1.0 / length);
  Complex<T>* const spectrum = entries + layout.spectrum;
  detail::Transform<T> const transform{{spectrum, length},
                                       {spectrum, length, {scale, scale}},
                                       layout.roots<T>(entries),
                                       layout.length,
                                       1,
                                       reinterpret_cast<Complex<T>*>(workspace.data()),
                                       spectrum};
  return detail::run_decision(decision, shape, transform, workspace, stream);
}

/// Runs the decision's candidate on `stream`. It does not allocate, wait or read back, so it can be captured.
///
/// `decision` must have been made for `workload_of(arguments)`, and `prepare_fft` must have filled `tables`.
template <class Op, std::uint64_t Edition, class T>
Status fft(Decision<Op, Edition> const& decision, FftArguments<T> const& arguments, std::span<std::byte const> tables,
           Workspace workspace, backend::Stream stream = {}) {
  auto const shape = workload_of(arguments);
  JARNEVON_TRY(detail::check_call(decision, shape, workspace));
  if (shape.n == 0 || shape.batch == 0) return {};
  JARNEVON_TRY(detail::check_tables(decision, tables));

  detail::FftTableLayout const layout{shape.n};
  auto const* const entries = reinterpret_cast<Complex<T> const*>(tables.data());
  auto* const scratch = reinterpret_cast<Complex<T>*>(workspace.data());
  auto const n = static_cast<unsigned>(layout.n);
  T const sign = arguments.inverse ? -1 : 1;
  T const scale = arguments.scale;
  auto const run = [&](detail::FftSource<T> source, detail::FftSink<T> sink, Complex<T>* spare, Complex<T>* home) {
    detail::Transform<T> const transform{source, sink, layout.roots(entries), layout.length, shape.batch, spare, home};
    return detail::run_decision(decision, shape, transform, workspace, stream);
  };
  if (!layout.bluestein()) {
    return run({arguments.input, n, sign}, {arguments.output, n, {scale, sign * scale}}, scratch, arguments.output);
  }

  // Bluestein: output = chirp * ((chirp * input) convolved with the chirp's conjugate). The second transform is an
  // inverse one, so it conjugates at both ends.
  auto const length = static_cast<unsigned>(layout.length);
  Complex<T> const* const chirp = entries + layout.chirp;
  Complex<T>* const spare = scratch + shape.batch * length;
  JARNEVON_TRY(run({arguments.input, n, sign, chirp}, {scratch, length}, spare, scratch));
  return run({scratch, length, -1, entries + layout.spectrum}, {arguments.output, n, {scale, -sign * scale}, chirp},
             spare, scratch);
}

}  // namespace jarnevon
