#pragma once

#include <string_view>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/sort/detail/tiling.hpp>

namespace jarnevon::detail {

template <class Tile>
struct SortInLdsKernel {
  using Bits = typename Tile::Key;
  using Shared = Tile;
  static constexpr int workgroup_size = Tile::workgroup_size;
  static constexpr int items = Tile::items;

  SortArrays<Bits> arrays;
  int n;
  int value_words;
  KeyCode<Bits> encode;
  KeyDigits digits;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Tile& tile) const {
    // Values may be large, so each key carries only where it came from.
    Bits keys[items];
    unsigned origins[items];
    Tile::load(thread, arrays.keys, 1, n, encode.last_key(), keys);
    encode.apply(keys);
    JARNEVON_UNROLL
    for (int i = 0; i < items; ++i) origins[i] = Tile::position(thread, i);

    for (int pass = 0; pass < digits.passes; ++pass) {
      unsigned ranks[items];
      unsigned const total = tile.count(thread, digits[pass], keys, ranks);
      tile.order(thread, digits[pass], keys, total, ranks);
      auto const own_position = [&](int item) { return Tile::position(thread, item); };
      tile.exchange_keys(thread, keys, ranks, own_position);
      if (value_words > 0) tile.exchange_words(thread, origins, ranks, own_position);
      thread.barrier();
    }

    encode.inverse().apply(keys);
    store(thread, keys, arrays.sorted_keys, 1);
    for (int word = 0; word < value_words; ++word) {
      unsigned values[items];
      JARNEVON_UNROLL
      for (int i = 0; i < items; ++i) {
        values[i] = Tile::position(thread, i) < n ? arrays.values[origins[i] * value_words + word] : 0;
      }
      thread.barrier();  // The output may be the input.
      store(thread, values, arrays.sorted_values + word, value_words);
    }
  }

 private:
  template <class T>
  JARNEVON_DEVICE void store(backend::Thread const& thread, T const (&own)[items], T* to, int stride) const {
    JARNEVON_UNROLL
    for (int i = 0; i < items; ++i) {
      if (Tile::position(thread, i) < n) to[static_cast<unsigned>(Tile::position(thread, i) * stride)] = own[i];
    }
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::radix {

/// One workgroup keeps all keys on the chip through every pass: one launch, and no workspace.
struct OneWorkgroup {
  static constexpr std::string_view name = "one-workgroup";
  int workgroup_size;
  int bytes_per_thread;

  constexpr detail::SortTiling tiling() const { return {8, workgroup_size, bytes_per_thread, true}; }
  constexpr Support supports(SortShape const& shape, Device const& device) const {
    if (cost::occupancy(device, tiling().resources()) == 0) return unsupported("the tile is too large for the device");
    return supported_if(shape.n <= tiling().size(shape), "the keys do not fit in one workgroup");
  }
  constexpr Determinism determinism(SortShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr Score score(SortShape const& shape, Device const& device) const {
    return predicted_ns(
        cost::launch_ns + 2 * cost::memory_latency_ns + tiling().passes(shape) * tiling().tile_ns(shape, device),
        "the keys fit in LDS, so one launch is enough");
  }
  constexpr Details details(SortShape const& shape, Device const& /*device*/) const {
    return {{"passes", tiling().passes(shape)},
            {"keys_per_tile", tiling().size(shape)},
            {"lds_bytes", tiling().lds_bytes()}};
  }

  template <class C, class Bits>
  static Status launch(detail::StrategyCall<SortShape> const& call, detail::SortArrays<Bits> const& arrays) {
    auto const& shape = call.workload;
    return call.launch(shape.n > 0 ? 1 : 0,
                       detail::SortInLdsKernel<detail::SortTileOf<C, Bits>>{arrays,
                                                                            static_cast<int>(shape.n),
                                                                            shape.value_bytes / 4,
                                                                            detail::KeyCode<Bits>::encoding(shape),
                                                                            {shape, C::config.tiling().radix_bits}});
  }
};

}  // namespace jarnevon::radix

BOOST_HANA_ADAPT_STRUCT(jarnevon::radix::OneWorkgroup, workgroup_size, bytes_per_thread);
