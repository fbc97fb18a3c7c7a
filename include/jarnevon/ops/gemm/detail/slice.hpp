#pragma once

#include <jarnevon/ops/gemm/detail/operands.hpp>

namespace jarnevon::detail {

/// `Rows` x `Depth` of an operand in LDS, already widened, with the rows side by side.
template <class Sum, int Rows, int Depth>
struct alignas(16) Slice {
  /// The padding spreads the writes of a transposing copy over the banks.
  static constexpr int pitch = Rows + 16 / static_cast<int>(sizeof(Sum));
  Sum values[Depth * pitch];
};

/// One thread's part in copying an operand's slices from memory, through registers, to LDS.
///
/// Loads always run the way that the operand's elements are neighbours, `Width` at a time; a transposed operand differs
/// only in how it is written to LDS. No load of the main loop is guarded: rows past the edge repeat the last ones,
/// whose results nobody stores, and the one slice that may be short comes first.
template <class T, int Rows, int Depth, int Threads, int Width>
class SliceCopier {
 public:
  using Sum = Accumulator<T>;
  using Target = Slice<Sum, Rows, Depth>;

  /// Loads the first `depth` columns from `first_k` on, and takes `padding` for the rest of the slice.
  JARNEVON_DEVICE SliceCopier(Operand<T> const& operand, int thread, unsigned batch, int first_row, int first_k,
                              int depth, Sum padding) {
    bool const along_k = operand.along_k;
    int const row = along_k ? thread / threads_along_k : thread % threads_along_rows * Width;
    int const k = along_k ? thread % threads_along_k * Width : thread / threads_along_rows;
    int const last_row = operand.rows - (along_k ? 1 : Width);
    in_slice_ = k * Target::pitch + row;
    JARNEVON_UNROLL
    for (int i = 0; i < loads; ++i) {
      int const own_row = first_row + row + (along_k ? i * rows_per_load : 0);
      int const own_k = k + (along_k ? 0 : i * depth_per_load);
      sources_[i] = operand.at(batch, own_row < last_row ? own_row : last_row, first_k + own_k);
      JARNEVON_UNROLL
      for (int j = 0; j < Width; ++j) staged_[i][j] = static_cast<T>(padding);
      if (own_k < depth) staged_[i] = Packed<T, Width>::load(sources_[i]);
    }
  }

  /// Loads the whole slice that starts `depth` columns after the previous one.
  JARNEVON_DEVICE void load_next(Operand<T> const& operand, int depth) {
    JARNEVON_UNROLL
    for (int i = 0; i < loads; ++i) {
      sources_[i] += depth * operand.k_step;
      staged_[i] = Packed<T, Width>::load(sources_[i]);
    }
  }

  JARNEVON_DEVICE void write(Operand<T> const& operand, Target& slice) const {
    Sum* const first = slice.values + in_slice_;
    if (operand.along_k) {
      JARNEVON_UNROLL
      for (int i = 0; i < loads * Width; ++i) {
        first[i % Width * Target::pitch + i / Width * rows_per_load] = static_cast<Sum>(staged_[i / Width][i % Width]);
      }
    } else {
      JARNEVON_UNROLL
      for (int i = 0; i < loads; ++i) {
        Packed<Sum, Width> widened;
        JARNEVON_UNROLL
        for (int j = 0; j < Width; ++j) widened[j] = static_cast<Sum>(staged_[i][j]);
        widened.store(first + i * depth_per_load * Target::pitch);
      }
    }
  }

 private:
  static constexpr int threads_along_k = Depth / Width;
  static constexpr int threads_along_rows = Rows / Width;
  static constexpr int rows_per_load = Threads / threads_along_k;
  static constexpr int depth_per_load = Threads / threads_along_rows;
  static constexpr int loads = Rows * Depth / (Threads * Width);
  static_assert(Depth % Width == 0 && Threads % threads_along_k == 0 && Threads % threads_along_rows == 0 &&
                    loads * Threads * Width == Rows * Depth,
                "jarnevon: a GEMM tile's threads must share the loads of each slice evenly");

  T const* sources_[loads];
  Packed<T, Width> staged_[loads];
  int in_slice_;
};

}  // namespace jarnevon::detail
