#pragma once

#include <cstddef>
#include <cstdint>

#include <jarnevon/ops/fft/detail/lengths.hpp>
#include <jarnevon/ops/fft/detail/roots.hpp>
#include <jarnevon/ops/fft/workload.hpp>

namespace jarnevon::detail {

/// Where each table starts, in elements. Only a length that is not smooth has the last two.
struct FftTableLayout {
  int n;
  int length;
  int fine_bits;
  int coarse;    ///< The fine roots come first.
  int chirp;     ///< exp(-pi i j^2 / n).
  int spectrum;  ///< The transform of the chirp, wrapped around `length`, and divided by that.
  int end;

  constexpr explicit FftTableLayout(std::int64_t of_n)
      : n(static_cast<int>(of_n)),
        length(transform_length(of_n)),
        fine_bits(RootLevels{length}.fine_bits()),
        coarse(RootLevels{length}.fine()),
        chirp(coarse + RootLevels{length}.coarse()),
        spectrum(chirp + (bluestein() ? n : 0)),
        end(spectrum + (bluestein() ? length : 0)) {}

  constexpr bool bluestein() const { return length != n; }

  template <class T>
  constexpr Roots<T> roots(Complex<T> const* tables) const {
    return {tables, chirp > coarse ? tables + coarse : nullptr, fine_bits};
  }
};

/// Fills every table; the spectrum with what is yet to be transformed.
template <class T>
struct FftTablesKernel {
  static constexpr int workgroup_size = 256;
  FftTableLayout layout;
  Complex<T>* tables;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    auto const at = thread.workgroup() * workgroup_size + thread.index();
    if (at >= layout.end) return;
    if (at < layout.chirp) {
      auto const power = at < layout.coarse ? at : (at - layout.coarse) << layout.fine_bits;
      tables[at] = unit_root<T>(power % layout.length, layout.length);
      return;
    }
    auto j = at - (at < layout.spectrum ? layout.chirp : layout.spectrum);
    if (j >= layout.n) j = layout.length - j;
    std::int64_t const period = 2 * std::int64_t{layout.n};
    tables[at] = j < layout.n ? unit_root<T>(j * j % period, period) : Complex<T>{};
  }
};

}  // namespace jarnevon::detail

namespace jarnevon {

/// The device memory that `prepare_fft` needs for its tables.
constexpr std::size_t fft_table_bytes(FftShape const& shape) {
  if (shape.n < 0 || shape.n > detail::max_fft_length) return 0;
  return static_cast<std::size_t>(detail::FftTableLayout{shape.n}.end) * detail::element_size(shape);
}

}  // namespace jarnevon
