#pragma once

#include <cstdint>

#include <jarnevon/ops/detail/workgroup_exchange.hpp>
#include <jarnevon/ops/detail/workgroup_scan.hpp>
#include <jarnevon/ops/sort/detail/digits.hpp>

namespace jarnevon::detail {

/// The LDS and the steps with which a workgroup orders a tile of keys by one digit.
///
/// Each subgroup holds a contiguous part of the tile, and each of its items a contiguous run across the lanes. Loads
/// are then coalesced, and ranking the items in turn is stable.
template <class Bits, int RadixBits, int Size, int Items, bool Ballots, bool Halves>
struct SortTile {
  using Key = Bits;
  static constexpr int workgroup_size = Size;
  static constexpr int items = Items;
  static constexpr int size = Size * Items;
  static constexpr int bins = 1 << RadixBits;
  static_assert(
      RadixBits >= 4 && RadixBits <= 8 && bins <= Size && Size % 64 == 0 && size < 1 << 16,
      "jarnevon: a sort needs 4 to 8 radix bits, whole subgroups, a thread for each bin, and under 65536 keys");

  struct Counters {
    std::uint16_t counts[Size / 32][bins];          ///< For each subgroup.
    unsigned lanes[Ballots ? 1 : Size / 32][bins];  ///< For each 32 lanes, those that hold the digit.
  };
  union {
    Counters counters;
    WorkgroupExchange<Bits, Size, Items, exchange_bytes(size * sizeof(Bits), Halves)> exchange_keys;
    WorkgroupExchange<unsigned, Size, Items, exchange_bytes(size * sizeof(Bits), Halves)> exchange_words;
  };
  WorkgroupScan<Size> scan;

  /// Where in the tile a thread's item comes from.
  JARNEVON_DEVICE static int position(backend::Thread const& thread, int item) {
    return (thread.subgroup() * Items + item) * thread.subgroup_size() + thread.lane();
  }

  /// Reads every `stride`th element of `from`, and puts `padding` in the positions from `count` on.
  template <class T>
  JARNEVON_DEVICE static void load(backend::Thread const& thread, T const* from, int stride, int count, T padding,
                                   T (&into)[Items]) {
    if (count == size && stride == 1) {
      T const* const first = from + position(thread, 0);
      JARNEVON_UNROLL
      for (int i = 0; i < Items; ++i) into[i] = first[i * thread.subgroup_size()];
    } else {
      T const* next = from + position(thread, 0) * stride;
      int const left = count - position(thread, 0);
      JARNEVON_UNROLL
      for (int i = 0; i < Items; ++i, next += thread.subgroup_size() * stride) {
        into[i] = i * thread.subgroup_size() < left ? *next : padding;
      }
    }
  }

  /// Gives each key its rank among its subgroup's keys of the same digit. Thread d gets the tile's count of digit d.
  JARNEVON_DEVICE unsigned count(backend::Thread const& thread, Digit const& digit_of, Bits const (&own)[Items],
                                 unsigned (&ranks)[Items]) {
    int const width = thread.subgroup_size();
    for (int bin = thread.lane(); bin < bins; bin += width) counters.counts[thread.subgroup()][bin] = 0;
    if constexpr (!Ballots) {
      for (int bin = thread.index() % 32; bin < bins; bin += 32) counters.lanes[thread.index() / 32][bin] = 0;
    }
    thread.subgroup_barrier();

    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) {
      unsigned const digit = digit_of(own[i]);
      std::uint64_t const peers = lanes_with(thread, digit);
      std::uint16_t& counter = counters.counts[thread.subgroup()][digit];
      unsigned const earlier = counter;
      ranks[i] = earlier + thread.count_lower_lanes(peers);
      thread.subgroup_barrier();
      // In a wide subgroup it is cheapest if all the peers store the same number. In a narrow one the last peer does,
      // because nvcc would otherwise put off the sum above, and run out of registers for its parts.
      if (width == 64) {
        counter = static_cast<std::uint16_t>(earlier + thread.count_lanes(peers));
      } else if (static_cast<std::uint32_t>(peers) >> thread.lane() == 1) {
        counter = static_cast<std::uint16_t>(ranks[i] + 1);
      }
      if constexpr (!Ballots) counters.lanes[thread.index() / 32][digit] = 0;
      thread.subgroup_barrier();
    }
    thread.barrier();

    unsigned total = 0;
    if (thread.index() < bins) {
      JARNEVON_UNROLL
      for (int subgroup = 0; subgroup < Size / width; ++subgroup) total += counters.counts[subgroup][thread.index()];
    }
    return total;
  }

  /// Turns the results of `count` into positions in the ordered tile. Thread d gets the position of the first key with
  /// digit d.
  JARNEVON_DEVICE unsigned order(backend::Thread const& thread, Digit const& digit_of, Bits const (&own)[Items],
                                 unsigned total, unsigned (&ranks)[Items]) {
    unsigned const first = scan(thread, total).before;
    if (thread.index() < bins) {
      unsigned next = first;
      JARNEVON_UNROLL
      for (int subgroup = 0; subgroup < Size / thread.subgroup_size(); ++subgroup) {
        unsigned const in_subgroup = counters.counts[subgroup][thread.index()];
        counters.counts[subgroup][thread.index()] = static_cast<std::uint16_t>(next);
        next += in_subgroup;
      }
    }
    thread.barrier();
    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) ranks[i] += counters.counts[thread.subgroup()][digit_of(own[i])];
    return first;
  }

 private:
  /// A bit for each lane of the subgroup that holds the same digit.
  JARNEVON_DEVICE std::uint64_t lanes_with(backend::Thread const& thread, unsigned digit) {
    if constexpr (Ballots) {
      return thread.match<RadixBits>(digit);
    } else {
      thread.atomic_add(&counters.lanes[thread.index() / 32][digit], 1U << thread.index() % 32);
      thread.subgroup_barrier();
      bool const wide = thread.subgroup_size() == 64;
      int const row = wide ? 2 * thread.subgroup() : thread.subgroup();
      return counters.lanes[row][digit] | (wide ? std::uint64_t{counters.lanes[row + 1][digit]} << 32 : 0);
    }
  }
};

}  // namespace jarnevon::detail
