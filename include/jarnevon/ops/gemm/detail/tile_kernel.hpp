#pragma once

#include <jarnevon/ops/gemm/detail/partial_sums.hpp>
#include <jarnevon/ops/gemm/detail/slice.hpp>

namespace jarnevon::detail {

#if defined(__HIP__)
/// AMD's barrier waits for loads in flight. NVIDIA's does not, and keeps the compiler from putting them off.
inline constexpr bool barrier_waits_for_loads = true;
#else
inline constexpr bool barrier_waits_for_loads = false;
#endif

/// Makes the compiler finish `values` here. Otherwise AMD's reads a whole slice from LDS first, into twice the
/// registers.
template <class Run>
JARNEVON_DEVICE void settle([[maybe_unused]] Run& values) {
#if defined(__HIP_DEVICE_COMPILE__)
  auto whole = __builtin_bit_cast(typename Run::Whole, values);
  asm volatile("" : "+v"(whole) : : "memory");
  values = __builtin_bit_cast(Run, whole);
#endif
}

/// The register tile, its factors, and about what the slices in flight and their addresses take.
JARNEVON_INLINE constexpr int tile_registers(int thread_m, int thread_n, int sum_bytes) {
  return (thread_m * thread_n + 2 * (thread_m + thread_n)) * (sum_bytes / 4) + 32;
}

/// Each workgroup computes `M` x `N` of C, and each thread `ThreadM` x `ThreadN` of that, in registers. While one slice
/// of depth `K` is multiplied from LDS, the next is on its way from memory, so a step needs only one barrier.
///
/// Each sum takes its products in the order of k, so all tile sizes give the same bits.
template <class T, int M, int N, int K, int ThreadM, int ThreadN, int Width>
struct GemmTileKernel {
  using Sum = Accumulator<T>;
  static constexpr int threads_m = M / ThreadM;
  static constexpr int threads_n = N / ThreadN;
  static constexpr int workgroup_size = threads_m * threads_n;
  static constexpr int max_registers = tile_registers(ThreadM, ThreadN, sizeof(Sum)) <= 128 ? 128 : 255;

  /// A thread's rows, and its columns, come in runs of one wide LDS read. Neighbouring threads have neighbouring runs.
  static constexpr int run = 16 / static_cast<int>(sizeof(Sum));
  static_assert(
      ThreadM % run == 0 && ThreadN % run == 0 && threads_m % 8 == 0 && threads_n % 4 == 0 &&
          threads_m * ThreadM == M && threads_n * ThreadN == N,
      "jarnevon: a GEMM register tile's sides must be multiples of 4, and the tile whole patches of 8 x 4 of them");
  using Run = Packed<Sum, run>;
  using Sums = Run[ThreadN][ThreadM / run];

  struct Slices {
    Slice<Sum, M, K> a;
    Slice<Sum, N, K> b;
  };
  struct Position {
    int row;
    int column;
  };
  struct Place {
    unsigned batch;
    unsigned split;
    Position block;
  };
  struct Shared {
    Slices buffers[2];
    Place place;  ///< Parked here until the end, because the main loop has no registers to spare.
  };

  GemmOperands<T> operands;
  PartialSums<Sum> partial;
  unsigned blocks_m;
  unsigned blocks_n;
  unsigned first_task = 0;

  /// Blocks go through C in bands 8 wide, so that those in flight share their slices in L2.
  JARNEVON_DEVICE Position block_position(unsigned block) const {
    constexpr unsigned band = 8;
    unsigned const first = block / (band * blocks_m) * band;
    unsigned const width = blocks_n - first < band ? blocks_n - first : band;
    unsigned const in_band = block - first * blocks_m;
    return {static_cast<int>(in_band / width) * M, static_cast<int>(first + in_band % width) * N};
  }

  /// 32 lanes form a patch of 8 x 4 in which each pair shares a run of A or of B. LDS then broadcasts, with no
  /// conflict.
  JARNEVON_DEVICE static Position thread_position(int index) {
    int const patch = index >> 5;
    return {(patch % (threads_m / 8) * 8 + (index & 1) + (index >> 1 & 6)) * run,
            (patch / (threads_m / 8) * 4 + (index >> 1 & 1) + (index >> 3 & 2)) * run};
  }
  JARNEVON_DEVICE static int row_offset(int i) { return i * threads_m * run; }
  JARNEVON_DEVICE static int column_offset(int j) { return j / run * threads_n * run + j % run; }

  /// A thread's share of one column of the slices.
  struct Factors {
    Run a[ThreadM / run];
    Run b[ThreadN / run];
  };

  JARNEVON_DEVICE static void read(Slices const& slices, Position own, int k, Factors& factors) {
    JARNEVON_UNROLL
    for (int i = 0; i < ThreadM / run; ++i) {
      factors.a[i] = Run::load(slices.a.values + own.row + (k * slices.a.pitch + row_offset(i)));
    }
    JARNEVON_UNROLL
    for (int j = 0; j < ThreadN / run; ++j) {
      factors.b[j] = Run::load(slices.b.values + own.column + (k * slices.b.pitch + column_offset(j * run)));
    }
  }

  JARNEVON_DEVICE static void multiply(Slices const& slices, Position own, Sums& sums) {
    // Reads run a column ahead of the arithmetic, except for doubles, which leave no registers for that.
    constexpr int ahead = sizeof(Sum) == 4 ? 1 : 0;
    Factors factors[1 + ahead];
    if constexpr (ahead == 1) read(slices, own, 0, factors[0]);
    JARNEVON_UNROLL
    for (int k = 0; k < K; ++k) {
      if (k + ahead < K) read(slices, own, k + ahead, factors[(k + ahead) & ahead]);
      auto const& now = factors[k & ahead];
      JARNEVON_UNROLL
      for (int j = 0; j < ThreadN; ++j) {
        Sum const factor = now.b[j / run].values[j % run];
        JARNEVON_UNROLL
        for (int i = 0; i < ThreadM / run; ++i) {
          JARNEVON_UNROLL
          for (int r = 0; r < run; ++r) {
            sums[j][i].values[r] = multiply_add(now.a[i].values[r], factor, sums[j][i].values[r]);
          }
        }
      }
      JARNEVON_UNROLL
      for (int i = 0; i < ThreadN * ThreadM / run; ++i) settle(sums[i % ThreadN][i / ThreadN]);
    }
  }

  /// The partial matrices are padded to whole tiles.
  JARNEVON_DEVICE void store_partial(Sum* first, Sums const& sums) const {
    JARNEVON_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      JARNEVON_UNROLL
      for (int i = 0; i < ThreadM / run; ++i) sums[j][i].store(first + column_offset(j) * partial.rows + row_offset(i));
    }
  }

  JARNEVON_DEVICE void store(unsigned batch, Position first, Sums const& sums) const {
    using Stored = Packed<T, Width>;
    constexpr int count = ThreadM / Width;
    auto const& c = operands.c;
    int const rows_left = operands.a.rows - first.row;
    auto const offset = [](int i) { return row_offset(i * Width / run) + i * Width % run; };
    JARNEVON_UNROLL
    for (int j = 0; j < ThreadN; ++j) {
      if (first.column + column_offset(j) >= operands.b.rows) return;
      T* const column = c.at(batch, first.row, first.column) + column_offset(j) * c.ld;
      // A column's loads all come before its stores, which they could not otherwise pass.
      Stored values[count] = {};
      if (c.beta != Sum{0}) {
        JARNEVON_UNROLL
        for (int i = 0; i < count; ++i) {
          values[i] = Stored::load(column + (offset(i) < rows_left ? offset(i) : -first.row));
        }
      }
      JARNEVON_UNROLL
      for (int i = 0; i < count; ++i) {
        JARNEVON_UNROLL
        for (int w = 0; w < Width; ++w) {
          values[i][w] = c.scaled(sums[j][i * Width / run][i * Width % run + w], static_cast<Sum>(values[i][w]));
        }
        if (offset(i) < rows_left) values[i].store(column + offset(i));
      }
    }
  }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    unsigned const task = first_task + static_cast<unsigned>(thread.workgroup());
    unsigned const layer = task / (blocks_m * blocks_n);
    unsigned const batch = layer / partial.splits;
    unsigned const split = layer % partial.splits;
    auto const block = block_position(task % (blocks_m * blocks_n));
    auto const own = thread_position(thread.index());
    if (thread.index() == 0) shared.place = Place{batch, split, block};

    int const first_k = partial.first_k(split, operands.k);
    int left = partial.end_k(split, operands.k) - first_k;
    int depth = left % K != 0 || left == 0 ? left % K : K;
    // A product of -0 leaves every sum as it is, even a sum of -0.
    SliceCopier<T, M, K, workgroup_size, Width> a{operands.a, thread.index(), batch,  block.row,
                                                  first_k,    depth,          -Sum{0}};
    SliceCopier<T, N, K, workgroup_size, Width> b{operands.b, thread.index(), batch, block.column,
                                                  first_k,    depth,          Sum{0}};

    Sums sums = {};
    for (int buffer = 0; left > 0; buffer ^= 1) {
      a.write(operands.a, shared.buffers[buffer].a);
      b.write(operands.b, shared.buffers[buffer].b);
      if constexpr (barrier_waits_for_loads) thread.barrier();
      left -= depth;
      if (left > 0) {
        a.load_next(operands.a, depth);
        b.load_next(operands.b, depth);
      }
      depth = K;
      if constexpr (!barrier_waits_for_loads) thread.barrier();
      multiply(shared.buffers[buffer], own, sums);
    }

    thread.barrier();
    auto const place = shared.place;
    Position const first{place.block.row + own.row, place.block.column + own.column};
    if (partial.data != nullptr) {
      return store_partial(partial.at(place.batch, place.split, first.row, first.column), sums);
    }
    store(place.batch, first, sums);
  }
};

}  // namespace jarnevon::detail
