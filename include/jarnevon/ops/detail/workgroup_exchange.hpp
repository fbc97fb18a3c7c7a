#pragma once

#include <jarnevon/backend/backend.hpp>

namespace jarnevon::detail {

/// The LDS through which a tile of `tile_bytes` is exchanged: all of it, or half and a spare element.
constexpr int exchange_bytes(int tile_bytes, bool halves) { return halves ? tile_bytes / 2 + 8 : tile_bytes; }

/// Permutes a tile that a workgroup of `Size` threads holds in registers, through `Bytes` of LDS. A tile that is larger
/// than that passes through in several rounds. A barrier must precede any other use of the LDS.
template <class T, int Size, int Items, int Bytes>
struct WorkgroupExchange {
  static constexpr int capacity = Bytes / static_cast<int>(sizeof(T));
  static constexpr int items_per_round = capacity >= Size * Items ? Items : (capacity - 1) / Size;

  T elements[capacity];

  /// Sends each item to its position in the tile. Item i then is the element at `source(i)`.
  template <class Source>
  JARNEVON_DEVICE void operator()(backend::Thread const& thread, T (&items)[Items], unsigned const (&positions)[Items],
                                  Source const& source) {
    static_assert(items_per_round == Items);
    send(thread, items, positions, 0);
    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) items[i] = elements[source(i)];
  }

  /// The same, where item i then is the element at `i * Size + thread.index()`.
  JARNEVON_DEVICE void operator()(backend::Thread const& thread, T (&items)[Items],
                                  unsigned const (&positions)[Items]) {
    T received[Items];
    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) {
      if (i % items_per_round == 0) send(thread, items, positions, i * Size);
      received[i] = elements[i % items_per_round * Size + thread.index()];
    }
    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) items[i] = received[i];
  }

 private:
  /// One round, which stores the part of the tile that starts at `first`.
  JARNEVON_DEVICE void send(backend::Thread const& thread, T const (&items)[Items], unsigned const (&positions)[Items],
                            unsigned first) {
    // The items of other rounds all land on a spare element, which is cheaper than a branch around each store.
    constexpr unsigned spare = items_per_round * Size;
    thread.barrier();
    JARNEVON_UNROLL
    for (int i = 0; i < Items; ++i) {
      unsigned const place = positions[i] - first;
      elements[items_per_round == Items || place < spare ? place : spare] = items[i];
    }
    thread.barrier();
  }
};

}  // namespace jarnevon::detail
