#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/sort/detail/tile.hpp>

namespace jarnevon::detail {

/// The shape of a `SortTile`, and its cost model.
struct SortTiling {
  int radix_bits;
  int workgroup_size;
  int bytes_per_thread;  ///< Of keys, so that both key widths use the same registers and LDS.
  bool ballots;
  bool halves = false;  ///< Whether LDS holds only half the tile at a time.

  constexpr int bins() const { return 1 << radix_bits; }
  constexpr int items(SortShape const& shape) const { return bytes_per_thread / size_of(shape.type); }
  constexpr int size(SortShape const& shape) const { return workgroup_size * items(shape); }
  constexpr std::int64_t tiles(SortShape const& shape) const { return cost::ceil_div(shape.n, size(shape)); }
  constexpr int passes(SortShape const& shape) const { return radix_passes(shape, radix_bits); }

  constexpr int lds_bytes() const {
    int const rows = workgroup_size / 32;
    int const counters = bins() * (2 * rows + 4 * (ballots ? 1 : rows));
    return std::max(counters, exchange_bytes(workgroup_size * bytes_per_thread, halves)) + 4 * rows;
  }
  constexpr cost::Resources resources() const { return {workgroup_size, 64, lds_bytes()}; }

  /// Instructions for one key in one pass. A ballot of 64 lanes is two words; LDS atomics cost conflicts.
  constexpr int instructions(SortShape const& shape, Device const& device) const {
    bool const is_wide = device.subgroup_size == 64;
    int const matching = ballots ? radix_bits * (is_wide ? 5 : 3) : is_wide ? 48 : 32;
    // Each bin's thread goes over every subgroup's counter, and then looks back.
    int const for_each_bin = 8 * workgroup_size / device.subgroup_size + 100;
    return 45 + matching + 2 * shape.value_bytes + bins() * for_each_bin / size(shape);
  }

  /// One pass over one tile, in a compute unit that has nothing else to do.
  constexpr std::int64_t tile_ns(SortShape const& shape, Device const& device) const {
    return 400 + std::int64_t{50} * items(shape) + issue_ns(shape, device, size(shape));
  }

  /// One pass over all keys, with `more_bytes` of counts for each tile.
  constexpr std::int64_t pass_ns(SortShape const& shape, Device const& device, int more_bytes) const {
    int const arrays = shape.value_bytes > 0 ? 2 : 1;
    // Each run of equal digits ends in a sector that it fills only in part.
    auto const bytes =
        2 * shape.n * (size_of(shape.type) + shape.value_bytes) + tiles(shape) * (more_bytes + 16 * arrays * bins());
    auto const latency_ns = (2 + arrays) * cost::memory_latency_ns + 400 + std::int64_t{50} * items(shape);
    auto const memory_ns = cost::estimate_ns(device, {resources(), tiles(shape), bytes, latency_ns});
    auto const arithmetic_ns =
        cost::ceil_div(tiles(shape), device.compute_units) * issue_ns(shape, device, size(shape));
    // A workgroup loads, ranks and stores in turn, so memory and arithmetic overlap only in part.
    auto const longer_ns = std::max(memory_ns, cost::launch_ns + latency_ns + arithmetic_ns);
    return longer_ns + std::min(cost::transfer_ns(device, bytes), arithmetic_ns) / 2;
  }

 private:
  constexpr std::int64_t issue_ns(SortShape const& shape, Device const& device, std::int64_t keys) const {
    return keys * instructions(shape, device) * 1000 / (std::int64_t{cost::issue_lanes(device)} * device.clock_mhz);
  }
};

/// The tile of a candidate whose strategy has a `tiling()`.
template <class C, class Bits>
using SortTileOf = SortTile<Bits, C::config.tiling().radix_bits, C::config.tiling().workgroup_size,
                            C::config.tiling().bytes_per_thread / static_cast<int>(sizeof(Bits)),
                            C::config.tiling().ballots, C::config.tiling().halves>;

}  // namespace jarnevon::detail
