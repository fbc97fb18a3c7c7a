#pragma once

#include <cstdint>

#include <jarnevon/ops/detail/workgroup_load.hpp>
#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/spmv/detail/row.hpp>

// The path through a matrix takes one step for each entry and one for each row's end, in storage order. Cut into tiles
// of equal length, it gives every workgroup and every thread the same work, whatever the rows' lengths.
namespace jarnevon::detail {

/// How many of `rows` end within the first `steps` of the path. `ends[row]` counts the entries up to the row's end.
template <class Count, class End>
JARNEVON_DEVICE Count rows_ended(End const* ends, Count rows, Count entries, Count steps) {
  Count low = steps > entries ? steps - entries : 0;
  Count high = steps < rows ? steps : rows;
  while (low < high) {
    Count const middle = (low + high) >> 1;
    bool const ended = ends[middle] + middle < steps;
    low = ended ? middle + 1 : low;
    high = ended ? high : middle;
  }
  return low;
}

template <class T>
struct PathTiles {
  std::int64_t count;
  std::int64_t* first_rows;  ///< Of each tile, and of one more.
  T* carries;                ///< What each tile added up of the row that it leaves unfinished.
};

/// The set-up: a thread for each tile finds the row in which it starts.
template <class T, class Index>
struct CutPathKernel {
  static constexpr int workgroup_size = 64;
  CsrView<T, Index> matrix;
  PathTiles<T> tiles;
  int tile_steps;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    std::int64_t const tile = thread.workgroup() * workgroup_size + thread.index();
    if (tile > tiles.count) return;
    tiles.first_rows[tile] = tile == tiles.count
                                 ? matrix.rows
                                 : rows_ended(matrix.row_offsets + 1, matrix.rows, matrix.nnz, tile * tile_steps);
  }
};

/// Each workgroup walks one tile, and stores the rows that end in it, as far as their entries lie in it.
template <class T, class Index, int Size, int Steps>
struct WalkPathKernel {
  static constexpr int workgroup_size = Size;
  static constexpr int tile_steps = Size * Steps;
  static_assert(tile_steps < 0xffff, "jarnevon: a merge-path tile has fewer than 65,535 steps");

  struct Shared {
    T values[tile_steps];  ///< The tile's products, then its rows' sums.
    T subgroup_sums[Size / 32];
    std::uint16_t subgroup_rows[Size / 32];
    std::uint16_t row_ends[tile_steps + 8];
  };

  SpmvArguments<T, Index> arguments;
  PathTiles<T> tiles;

  JARNEVON_DEVICE void stage_products(backend::Thread const& thread, std::int64_t first, int entries,
                                      T* products) const {
    Index columns[Steps];
    T values[Steps];
    load_strided<Size>(thread, arguments.matrix.columns + first, entries, columns);
    load_strided<Size>(thread, arguments.matrix.values + first, entries, values);
    JARNEVON_UNROLL
    for (int i = 0; i < Steps; ++i) values[i] *= arguments.x[columns[i]];
    JARNEVON_UNROLL
    for (int i = 0; i < Steps; ++i) products[i * Size + thread.index()] = values[i];
  }

  /// The sum of this lane's `sum` and those of the earlier lanes that stop in the same `row`.
  JARNEVON_DEVICE static T scan_lanes(backend::Thread const& thread, int row, T sum) {
    JARNEVON_UNROLL
    for (int distance = 1; distance < 64; distance *= 2) {
      if (distance >= thread.subgroup_size()) continue;
      int const other_row = thread.shuffle_up(row, distance);
      T const other_sum = thread.shuffle_up(sum, distance);
      if (thread.lane() >= distance && other_row == row) sum += other_sum;
    }
    return sum;
  }

  JARNEVON_DEVICE static T from_earlier_subgroups(backend::Thread const& thread, Shared const& shared, int row) {
    T sum = 0;
    for (int other = 0; other < thread.subgroup(); ++other) {
      if (shared.subgroup_rows[other] == row) sum += shared.subgroup_sums[other];
    }
    return sum;
  }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    int const index = thread.index();
    std::int64_t const tile = thread.workgroup();
    std::int64_t const first_row = tiles.first_rows[tile];
    std::int64_t const first_entry = tile * tile_steps - first_row;
    std::int64_t const steps_left = arguments.matrix.rows + arguments.matrix.nnz - tile * tile_steps;
    int const steps = steps_left < tile_steps ? static_cast<int>(steps_left) : tile_steps;
    auto const rows = static_cast<int>(tiles.first_rows[tile + 1] - first_row);
    int const entries = steps - rows;

    // Most tiles have fewer rows than threads, and their ends then arrive together with the entries.
    Index const* const ends = arguments.matrix.row_offsets + first_row + 1;
    Index const own_end = ends[index < rows ? index : 0];
    if (entries > 0) stage_products(thread, first_entry, entries, shared.values);
    if (index <= rows) {
      shared.row_ends[index] = static_cast<std::uint16_t>(index < rows ? own_end - first_entry : 0xffff);
    }
    JARNEVON_NO_UNROLL
    for (int row = index + Size; row <= rows; row += Size) {
      shared.row_ends[row] = static_cast<std::uint16_t>(row < rows ? ends[row] - first_entry : 0xffff);
    }
    thread.barrier();

    // Each thread takes its steps. An odd number of them keeps the threads in different banks.
    T* const sums = shared.values + entries;
    int const first_step = index * Steps < steps ? index * Steps : steps;
    int const own_first_row = rows_ended(shared.row_ends, rows, entries, first_step);
    int row = own_first_row;
    int entry = first_step - row;
    int row_end = shared.row_ends[row];
    T sum = 0;
    JARNEVON_UNROLL
    for (int i = 0; i < Steps; ++i) {
      if (entry == row_end) {
        sums[row++] = sum;
        sum = 0;
        row_end = shared.row_ends[row];
      } else if (entry < entries) {
        sum += shared.values[entry++];
      }
    }

    // A thread's first row also gets what earlier threads added up of it.
    sum = scan_lanes(thread, row, sum);
    T const from_lanes = thread.shuffle_up(sum, 1);
    if (thread.lane() == thread.subgroup_size() - 1) {
      shared.subgroup_rows[thread.subgroup()] = static_cast<std::uint16_t>(row);
      shared.subgroup_sums[thread.subgroup()] = sum;
    }
    thread.barrier();
    if (row != own_first_row) {
      sums[own_first_row] +=
          from_earlier_subgroups(thread, shared, own_first_row) + (thread.lane() > 0 ? from_lanes : T{0});
    }
    if (index == Size - 1) tiles.carries[tile] = from_earlier_subgroups(thread, shared, row) + sum;
    thread.barrier();
    JARNEVON_NO_UNROLL
    for (int i = index; i < rows; i += Size) store_row(arguments, first_row + i, sums[i]);
  }
};

/// For each tile in which a row ends that began earlier, 32 lanes add the carries of the earlier tiles to it.
template <class T, class Index>
struct AddCarriesKernel {
  static constexpr int workgroup_size = 256;
  static constexpr int lanes = 32;
  SpmvArguments<T, Index> arguments;
  PathTiles<T> tiles;
  int tile_steps;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    std::int64_t const tile = thread.workgroup() * (workgroup_size / lanes) + thread.index() / lanes;
    std::int64_t const row = tiles.first_rows[tile < tiles.count ? tile : tiles.count];
    bool const ends_row = tile < tiles.count && tiles.first_rows[tile + 1] > row;
    std::int64_t const first = ends_row ? (arguments.matrix.row_offsets[row] + row) / tile_steps : tile;
    T sum = strided_sum<lanes>(tiles.carries, first + thread.index() % lanes, tile);
    sum = sum_lanes<lanes>(thread, sum);
    if (first < tile && thread.index() % lanes == 0) arguments.y[row] += arguments.alpha * sum;
  }
};

}  // namespace jarnevon::detail
