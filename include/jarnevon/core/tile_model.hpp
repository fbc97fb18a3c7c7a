#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/detail/attributes.hpp>

// The time of a tiled matrix product, from device traits alone. docs/tile-model.md explains and measures it.
namespace jarnevon::cost {

/// C (m x n) = A (m x k) B (k x n), `batch` times. Each size is from 0 to 2^31.
struct MatrixProduct {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 1;
  int a_bytes = 4;            ///< Of one element. C's are taken to be like A's.
  int b_bytes = 4;            ///< Of one element.
  bool matrix_units = false;  ///< Whether the kernel multiplies on tensor or matrix cores, where the device has them.
};

/// A kernel in which each workgroup computes an m x n block of C, from slices of A and B that are k deep.
struct Tile {
  int m = 64;
  int n = 64;
  int k = 16;
  int workgroup_size = 256;
  int buffers = 2;      ///< Slices that LDS holds. With 1, loading a slice and multiplying it take turns.
  int load_bytes = 16;  ///< What a thread reads from memory with one instruction.
  int split_k = 1;      ///< Workgroups that share a block of C. A second kernel adds up their results.
};

}  // namespace jarnevon::cost

namespace jarnevon::detail {

// What current GPUs have in common. Bandwidths are in bytes for each cycle of one compute unit.
inline constexpr int lds_bandwidth = 128;
inline constexpr int cache_port_bandwidth = 64;
inline constexpr int load_latency_cycles = 1000;  ///< From memory to LDS, in a busy device.
inline constexpr int barrier_cycles = 64;
inline constexpr int threads_per_load_cycle = 32;
inline constexpr int spill_slowdown = 4;
inline constexpr int cache_speedup = 2;  ///< The whole L2's bandwidth, as a multiple of the memory's.

/// Two activities that run side by side, but never quite hide each other.
constexpr std::int64_t overlapped(std::int64_t left, std::int64_t right) {
  return std::max(left, right) + (std::min(left, right) >> 2);
}

/// Rows plus columns of the squarest block of `elements`: what its owner reads for each step along k.
constexpr int half_perimeter(int elements) {
  int const side = 1 << (std::bit_width(static_cast<unsigned>(elements)) / 2);
  return side + (elements + side - 1) / side;
}

constexpr int accumulators(cost::Tile const& tile) {
  return (tile.m * tile.n + tile.workgroup_size - 1) / tile.workgroup_size;
}

constexpr int slice_bytes(cost::MatrixProduct const& product, cost::Tile const& tile) {
  return tile.k * (tile.m * product.a_bytes + tile.n * product.b_bytes);
}

/// Cycles for which one slice keeps a compute unit's arithmetic and LDS busy.
JARNEVON_INLINE constexpr std::int64_t multiply_cycles(Device const& device, cost::MatrixProduct const& product,
                                                       cost::Tile const& tile) {
  bool const matrix = product.matrix_units && device.matrix_fma_per_unit > 0;
  int const bytes = std::max(std::max(product.a_bytes, product.b_bytes), matrix ? 2 : 4);  // Narrower ones are widened.
  // Rates halve as elements double, from 16 bits in the matrix units and from 32 bits outside them.
  auto const work = std::int64_t{tile.m} * tile.n * tile.k * (bytes >> (matrix ? 1 : 2));
  auto const rate = static_cast<unsigned>(matrix ? device.matrix_fma_per_unit : device.fma_lanes_per_unit);
  // A subgroup reads the operands of a matrix instruction once. Without those, each thread reads its own.
  int const readers = matrix ? std::max(tile.workgroup_size / device.subgroup_size, 1) : tile.workgroup_size;
  auto const read = std::int64_t{readers} * half_perimeter(tile.m * tile.n / readers) * tile.k * bytes;
  return overlapped(work >> std::bit_width(rate / 2), (read + slice_bytes(product, tile)) / lds_bandwidth);
}

/// `cost::occupancy` without its refusals and roundings, and with one division where that has five.
JARNEVON_INLINE constexpr int workgroups_together(Device const& device, cost::Resources const& kernel) {
  int const subgroups = std::min(device.subgroups_per_simd, device.registers_per_lane / std::max(kernel.registers, 1));
  int const by_registers = subgroups * device.simds_per_unit * device.subgroup_size / kernel.workgroup_size;
  return std::max(std::min(by_registers, device.lds_per_unit / std::max(kernel.lds_bytes + device.lds_reserved, 1)), 1);
}

/// Cycles in which one compute unit runs `workgroups`, in rounds of as many as it holds.
JARNEVON_INLINE constexpr std::int64_t unit_cycles(Device const& device, cost::MatrixProduct const& product,
                                                   cost::Tile const& tile, cost::Resources const& resources,
                                                   std::int64_t workgroups) {
  int const slice = slice_bytes(product, tile);
  int const load = slice / cache_port_bandwidth;
  auto multiply = multiply_cycles(device, product, tile) + slice / tile.load_bytes / threads_per_load_cycle;
  if (resources.registers > device.max_registers_per_thread) multiply *= spill_slowdown;

  // On its own, a small workgroup leaves SIMDs idle, and any has few subgroups with which to hide stalls.
  auto const spread = multiply * device.simds_per_unit * device.subgroup_size / tile.workgroup_size;
  auto const multiply_alone = std::max(multiply, spread);
  auto const step_alone =
      std::max(multiply_alone + (spread >> 3), (load_latency_cycles + load + multiply_alone) / tile.buffers);

  auto const steps = cost::ceil_div(product.k, std::int64_t{tile.k} * tile.split_k);
  int const store = tile.m * tile.n * product.a_bytes / cache_port_bandwidth;
  auto const rounds = cost::ceil_div(workgroups, workgroups_together(device, resources));
  return overlapped(cost::times(workgroups, steps * overlapped(multiply, load) + store),
                    cost::times(rounds, steps * (step_alone + barrier_cycles) + store + 2 * load_latency_cycles));
}

}  // namespace jarnevon::detail

namespace jarnevon::cost {

/// What a workgroup of such a kernel typically holds: its slices, and its share of C with the operands for that.
constexpr Resources tile_resources(MatrixProduct const& product, Tile const& tile) {
  constexpr int addressing = 32;
  int const sums = detail::accumulators(tile);
  int const words = std::max(product.a_bytes / 4, 1);
  return {tile.workgroup_size, (sums + 2 * detail::half_perimeter(sums)) * words + addressing,
          tile.buffers * detail::slice_bytes(product, tile)};
}

/// The predicted time of the product, launch included, for a kernel that holds `resources`.
///
/// It does not judge whether the kernel can run, because a kernel may opt in to more LDS. `occupancy` does.
JARNEVON_INLINE constexpr std::int64_t tile_ns(Device const& device, MatrixProduct const& product, Tile const& tile,
                                               Resources const& resources) {
  auto const blocks = times(ceil_div(product.m, tile.m) * ceil_div(product.n, tile.n), product.batch);
  auto const on_busiest_unit = ceil_div(times(blocks, tile.split_k), device.compute_units);
  auto const cycles = detail::unit_cycles(device, product, tile, resources, on_busiest_unit);

  // Every element comes from memory at least once, and every slice through L2.
  auto const c_bytes = times(product.m * product.n, product.batch * product.a_bytes);
  auto const once = times(product.m * product.a_bytes + product.n * product.b_bytes, product.k * product.batch);
  auto const slices = times(blocks, product.k * (std::min<std::int64_t>(tile.m, product.m) * product.a_bytes +
                                                 std::min<std::int64_t>(tile.n, product.n) * product.b_bytes));
  auto const bytes = std::max(once + c_bytes, slices / detail::cache_speedup);
  auto const ns = launch_ns + detail::overlapped(times(cycles, 1000) / device.clock_mhz, transfer_ns(device, bytes));
  if (tile.split_k == 1) return ns;
  return ns + launch_ns + memory_latency_ns + transfer_ns(device, times(c_bytes, std::int64_t{2} * tile.split_k));
}

/// The same, for a kernel that holds `tile_resources`.
constexpr std::int64_t tile_ns(Device const& device, MatrixProduct const& product, Tile const& tile) {
  return tile_ns(device, product, tile, tile_resources(product, tile));
}

}  // namespace jarnevon::cost
