#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include <jarnevon/core/details.hpp>
#include <jarnevon/ops/sort/detail/histogram.hpp>
#include <jarnevon/ops/sort/detail/look_back.hpp>
#include <jarnevon/ops/sort/detail/tiling.hpp>

// The pass that moves keys and values, which every strategy for more than one tile shares.
namespace jarnevon::detail {

/// How a tile learns where each digit's keys go: from `earlier` if that is given, and otherwise by looking back.
struct DigitOffsets {
  unsigned const* totals = nullptr;    ///< Each digit's count in the whole input.
  unsigned const* earlier = nullptr;   ///< [digit][tile]: its count in the tiles before.
  unsigned* tickets = nullptr;         ///< Numbers the tiles in the order in which they start.
  unsigned* look_back = nullptr;       ///< [tile][digit], all 0.
  unsigned* next_look_back = nullptr;  ///< Cleared here, for the next pass.
};

template <class Tile>
struct ScatterKernel {
  using Bits = typename Tile::Key;
  static constexpr int workgroup_size = Tile::workgroup_size;
  static constexpr int items = Tile::items;
  static constexpr int max_registers = 64;  // Left alone, nvcc takes so many that a unit holds one workgroup.
  struct Shared {
    Tile tile;
    unsigned shifts[Tile::bins];  ///< From a position in the ordered tile to one in the output.
  };

  SortArrays<Bits> arrays;
  std::int64_t n;
  int value_words;
  Digit digit_of;
  KeyCode<Bits> encode;
  KeyCode<Bits> decode;
  DigitOffsets offsets;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    int const tile = take_tile(thread, shared);
    std::int64_t const begin = std::int64_t{tile} * Tile::size;
    int const count = n - begin < Tile::size ? static_cast<int>(n - begin) : Tile::size;

    Bits keys[items];
    unsigned ranks[items];
    Tile::load(thread, arrays.keys + begin, 1, count, encode.last_key(), keys);
    encode.apply(keys);
    unsigned const total = shared.tile.count(thread, digit_of, keys, ranks);
    if (chained() && tile > 0 && thread.index() < Tile::bins) {
      chain(thread).publish(thread, tile, LookBack::has_count, total);
    }
    unsigned const first = shared.tile.order(thread, digit_of, keys, total, ranks);
    shared.tile.exchange_keys(thread, keys, ranks);
    unsigned const target = first_target(thread, shared, tile, total);
    if (thread.index() < Tile::bins) shared.shifts[thread.index()] = target - first;
    thread.barrier();

    // Neighbouring threads now hold neighbouring keys, so each digit's run is written in whole sectors.
    unsigned targets[items];
    JARNEVON_UNROLL
    for (int i = 0; i < items; ++i) {
      targets[i] = shared.shifts[digit_of(keys[i])] + i * workgroup_size + thread.index();
    }
    decode.apply(keys);
    if (count == Tile::size) {
      JARNEVON_UNROLL
      for (int i = 0; i < items; ++i) arrays.sorted_keys[targets[i]] = keys[i];
    } else {
      store(thread, keys, targets, count, arrays.sorted_keys);
    }

    if (value_words == 0) return;
    JARNEVON_UNROLL
    for (unsigned& place : targets) place *= value_words;
    for (int word = 0; word < value_words; ++word) {
      unsigned values[items];
      Tile::load(thread, arrays.values + begin * value_words + word, value_words, count, 0U, values);
      shared.tile.exchange_words(thread, values, ranks);
      store(thread, values, targets, count, arrays.sorted_values);
      JARNEVON_UNROLL
      for (unsigned& place : targets) ++place;
    }
  }

 private:
  template <class T>
  JARNEVON_DEVICE static void store(backend::Thread const& thread, T const (&own)[items],
                                    unsigned const (&targets)[items], int count, T* to) {
    int const left = count - thread.index();
    JARNEVON_UNROLL
    for (int i = 0; i < items; ++i) {
      if (i * workgroup_size < left) to[targets[i]] = own[i];
    }
  }

  JARNEVON_DEVICE bool chained() const { return offsets.earlier == nullptr; }
  JARNEVON_DEVICE LookBack chain(backend::Thread const& thread) const {
    return {offsets.look_back + thread.index(), Tile::bins};
  }

  /// A tile waits for those before it, so they must have started: the hardware promises no order.
  JARNEVON_DEVICE int take_tile(backend::Thread const& thread, Shared& shared) const {
    if (!chained()) return static_cast<int>(thread.workgroup());
    if (thread.index() == 0) shared.shifts[0] = thread.atomic_add(offsets.tickets, 1U);
    thread.barrier();
    return static_cast<int>(shared.shifts[0]);
  }

  /// Thread d gets the place in the output of the tile's first key with digit d.
  JARNEVON_DEVICE unsigned first_target(backend::Thread const& thread, Shared& shared, int tile, unsigned total) const {
    int const digit = thread.index();
    unsigned target = 0;
    if (!chained() || tile == 0) {
      target = shared.tile.scan(thread, digit < Tile::bins ? offsets.totals[digit] : 0).before;
    }
    if (digit >= Tile::bins) return 0;
    if (!chained()) return target + offsets.earlier[digit * thread.workgroups() + tile];
    if (tile > 0) target = chain(thread).sum_before(thread, tile);
    chain(thread).publish(thread, tile, LookBack::has_sum, target + total);
    offsets.next_look_back[tile * Tile::bins + digit] = 0;
    return target;
  }
};

/// For a strategy that launches histograms and scatters.
constexpr Details scatter_details(SortTiling const& tiling, SortShape const& shape) {
  return {{"passes", tiling.passes(shape)},
          {"keys_per_tile", tiling.size(shape)},
          {"lds_bytes", std::max(tiling.lds_bytes() + 4 * tiling.bins(), histogram_lds_bytes)}};
}

constexpr std::int64_t spare_key_bytes(SortShape const& shape) {
  return cost::round_up(shape.n * size_of(shape.type), 256);
}

/// The workspace starts with a spare copy of the keys and of the values. A strategy's counters follow.
constexpr std::int64_t spare_bytes(SortShape const& shape) {
  return spare_key_bytes(shape) + cost::round_up(shape.n * shape.value_bytes, 256);
}

inline unsigned* sort_counters(StrategyCall<SortShape> const& call) {
  return reinterpret_cast<unsigned*>(call.workspace.data() + spare_bytes(call.workload));
}

/// Passes go back and forth between an output and its spare copy, so that the last one lands in the output.
template <class T>
struct PingPong {
  T const* input;
  T* output;
  T* spare;
  int passes;

  T* target(int pass) const { return (passes - pass) % 2 == 1 ? output : spare; }
  T const* source(int pass) const { return pass == 0 && input != target(0) ? input : target(pass - 1); }

  /// If the first pass would overwrite its own input, it reads a copy.
  Status protect_input(std::int64_t count, backend::Stream stream) const {
    if (source(0) == input) return {};
    return driver::copy_async(reinterpret_cast<std::byte*>(spare),
                              std::as_bytes(std::span{input, static_cast<std::size_t>(count)}), stream);
  }
};

/// Runs every pass. `count(pass, keys, encode, offsets)` first launches whatever the pass needs, and fills in
/// `offsets`.
template <class Tile, class Bits, class Count>
Status scatter_passes(StrategyCall<SortShape> const& call, SortArrays<Bits> const& arrays, KeyDigits const& digits,
                      Count const& count) {
  auto const& shape = call.workload;
  auto const code = KeyCode<Bits>::encoding(shape);
  int const value_words = shape.value_bytes / 4;
  PingPong<Bits> const keys{arrays.keys, arrays.sorted_keys, call.workspace_as<Bits>(), digits.passes};
  PingPong<unsigned> const values{arrays.values, arrays.sorted_values,
                                  call.workspace_as<unsigned>() + spare_key_bytes(shape) / 4, digits.passes};
  JARNEVON_TRY(keys.protect_input(shape.n, call.stream));
  JARNEVON_TRY(values.protect_input(shape.n * value_words, call.stream));
  for (int pass = 0; pass < digits.passes; ++pass) {
    auto const encode = pass == 0 ? code : KeyCode<Bits>{};
    auto const decode = pass + 1 == digits.passes ? code.inverse() : KeyCode<Bits>{};
    DigitOffsets offsets;
    JARNEVON_TRY(count(pass, keys.source(pass), encode, offsets));
    SortArrays<Bits> const moved{keys.source(pass), keys.target(pass), values.source(pass), values.target(pass)};
    JARNEVON_TRY(call.launch(cost::ceil_div(shape.n, Tile::size),
                             ScatterKernel<Tile>{moved, shape.n, value_words, digits[pass], encode, decode, offsets}));
  }
  return {};
}

}  // namespace jarnevon::detail
