#pragma once

#include <algorithm>
#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/sort/detail/histogram.hpp>
#include <jarnevon/ops/sort/detail/scatter.hpp>

namespace jarnevon::radix {

/// One histogram of the whole input serves every pass, so a pass reads the keys only once (Adinets and Merrill). A tile
/// learns its offsets from the tiles before it, while they run.
struct Onesweep {
  static constexpr std::string_view name = "onesweep";
  int radix_bits;
  int workgroup_size;
  int bytes_per_thread;
  bool ballots;

  constexpr detail::SortTiling tiling() const {
    return {radix_bits, workgroup_size, bytes_per_thread, ballots,
            workgroup_size * bytes_per_thread > detail::portable_lds_bytes};
  }
  constexpr Support supports(SortShape const& shape, Device const& device) const {
    if (cost::occupancy(device, tiling().resources()) == 0) return unsupported("the tile is too large for the device");
    if (tiling().halves && device.vendor == Vendor::nvidia) return unsupported("the tile needs too many registers");
    return supported_if(tiling().tiles(shape) * tiling().size(shape) <= detail::LookBack::max_sum,
                        "looking back counts fewer than 2^30 keys");
  }
  constexpr Determinism determinism(SortShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(SortShape const& shape, Device const& /*device*/) const {
    if (shape.n == 0) return 0;
    return detail::spare_bytes(shape) + 4 * (header_words(shape) + 2 * tiling().tiles(shape) * tiling().bins());
  }
  constexpr Score score(SortShape const& shape, Device const& device) const {
    constexpr int words_for_each_bin = 4;  // Cleared, published twice, and read.
    auto const pass_ns = tiling().pass_ns(shape, device, 4 * words_for_each_bin * tiling().bins());
    return predicted_ns(cost::launch_ns + detail::histogram_ns(shape, device) + tiling().passes(shape) * pass_ns,
                        "each pass reads and writes the keys only once");
  }
  constexpr Details details(SortShape const& shape, Device const& /*device*/) const {
    return detail::scatter_details(tiling(), shape);
  }

#if defined(__CUDACC__) && !defined(__HIP__)
  template <class C, class Bits>
    requires(C::config.tiling().halves)
  static Status launch(detail::StrategyCall<SortShape> const& /*call*/, detail::SortArrays<Bits> const& /*arrays*/) {
    return {StatusCode::declined, "this tile is not compiled for NVIDIA"};
  }
#endif

  template <class C, class Bits>
  static Status launch(detail::StrategyCall<SortShape> const& call, detail::SortArrays<Bits> const& arrays) {
    using Histogram = detail::HistogramKernel<Bits, std::max(C::config.workgroup_size, 256)>;
    constexpr Onesweep config = C::config;
    auto const& shape = call.workload;
    if (shape.n == 0) return {};
    detail::KeyDigits const digits{shape, config.radix_bits};
    auto const chain_words = config.tiling().tiles(shape) * config.tiling().bins();
    unsigned* const tickets = detail::sort_counters(call);
    unsigned* const totals = tickets + ticket_words;
    unsigned* const chains = tickets + config.header_words(shape);
    JARNEVON_TRY(
        detail::driver::fill_async(std::as_writable_bytes(std::span{tickets, chains + chain_words}), {}, call.stream));

    auto const resident = cost::resident_workgroups(
        call.device, {.workgroup_size = Histogram::workgroup_size, .lds_bytes = detail::histogram_lds_bytes});
    auto const stretch = cost::round_up(cost::ceil_div(shape.n, resident), Histogram::step);
    JARNEVON_TRY(call.launch(cost::ceil_div(shape.n, stretch),
                             Histogram{arrays.keys, shape.n, stretch, detail::KeyCode<Bits>::encoding(shape), digits, 0,
                                       digits.passes, false, totals}));

    return detail::scatter_passes<detail::SortTileOf<C, Bits>>(
        call, arrays, digits,
        [&](int pass, Bits const* /*keys*/, detail::KeyCode<Bits> /*encode*/, detail::DigitOffsets& offsets) {
          offsets.totals = totals + (pass << digits.radix_bits);
          offsets.tickets = tickets + pass;
          offsets.look_back = chains + pass % 2 * chain_words;
          offsets.next_look_back = chains + (pass + 1) % 2 * chain_words;
          return Status{};
        });
  }

  /// A ticket counter for each pass, padded so that what follows starts a cache line; then each pass's totals.
  static constexpr int ticket_words = 64;
  constexpr int header_words(SortShape const& shape) const {
    return ticket_words + tiling().passes(shape) * tiling().bins();
  }
};

}  // namespace jarnevon::radix

BOOST_HANA_ADAPT_STRUCT(jarnevon::radix::Onesweep, radix_bits, workgroup_size, bytes_per_thread, ballots);
