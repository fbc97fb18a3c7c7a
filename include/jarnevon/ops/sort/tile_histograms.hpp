#pragma once

#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/sort/detail/histogram.hpp>
#include <jarnevon/ops/sort/detail/scatter.hpp>

namespace jarnevon::detail {

/// Workgroup d replaces each tile's count of digit d by the count in the tiles before it.
template <int Size>
struct ScanTilesKernel {
  static constexpr int workgroup_size = Size;
  using Shared = WorkgroupScan<Size>;
  unsigned* counts;
  std::int64_t tiles;
  unsigned* totals;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& scan) const {
    unsigned* const row = counts + thread.workgroup() * tiles;
    unsigned total = 0;
    for (std::int64_t first = 0; first < tiles; first += Size) {
      auto const tile = first + thread.index();
      auto const sums = scan(thread, tile < tiles ? row[tile] : 0);
      if (tile < tiles) row[tile] = total + sums.before;
      total += sums.total;
      thread.barrier();
    }
    if (thread.index() == 0) totals[thread.workgroup()] = total;
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::radix {

/// Each pass makes a histogram for each tile, scans them, and scatters. It reads the keys twice, but no workgroup ever
/// waits for another.
struct TileHistograms {
  static constexpr std::string_view name = "tile-histograms";
  static constexpr int scan_size = 512;
  int radix_bits;
  int workgroup_size;
  int bytes_per_thread;

  constexpr detail::SortTiling tiling() const { return {radix_bits, workgroup_size, bytes_per_thread, true}; }
  constexpr Support supports(SortShape const& /*shape*/, Device const& device) const {
    return supported_if(cost::occupancy(device, tiling().resources()) > 0, "the tile is too large for the device");
  }
  constexpr Determinism determinism(SortShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(SortShape const& shape, Device const& /*device*/) const {
    return shape.n == 0 ? 0 : detail::spare_bytes(shape) + 4 * (1 + tiling().tiles(shape)) * tiling().bins();
  }
  constexpr Score score(SortShape const& shape, Device const& device) const {
    auto const scan_ns = cost::launch_ns + cost::ceil_div(tiling().tiles(shape), scan_size) * cost::memory_latency_ns;
    auto const pass_ns = tiling().pass_ns(shape, device, 32 * tiling().bins());
    return predicted_ns(tiling().passes(shape) * (detail::histogram_ns(shape, device) + scan_ns + pass_ns),
                        "a histogram for each tile serves any number of keys");
  }
  constexpr Details details(SortShape const& shape, Device const& /*device*/) const {
    return detail::scatter_details(tiling(), shape);
  }

  template <class C, class Bits>
  static Status launch(detail::StrategyCall<SortShape> const& call, detail::SortArrays<Bits> const& arrays) {
    using Tile = detail::SortTileOf<C, Bits>;
    auto const& shape = call.workload;
    if (shape.n == 0) return {};
    detail::KeyDigits const digits{shape, C::config.radix_bits};
    auto const tiles = cost::ceil_div(shape.n, Tile::size);
    unsigned* const totals = detail::sort_counters(call);
    unsigned* const counts = totals + Tile::bins;
    return detail::scatter_passes<Tile>(
        call, arrays, digits,
        [&](int pass, Bits const* keys, detail::KeyCode<Bits> encode, detail::DigitOffsets& offsets) {
          offsets.totals = totals;
          offsets.earlier = counts;
          JARNEVON_TRY(call.launch(
              tiles, detail::HistogramKernel<Bits>{keys, shape.n, Tile::size, encode, digits, pass, 1, true, counts}));
          return call.launch(Tile::bins, detail::ScanTilesKernel<scan_size>{counts, tiles, totals});
        });
  }
};

}  // namespace jarnevon::radix

BOOST_HANA_ADAPT_STRUCT(jarnevon::radix::TileHistograms, radix_bits, workgroup_size, bytes_per_thread);
