#pragma once

#include <cstdint>

#include <jarnevon/backend/backend.hpp>

namespace jarnevon::detail {

/// One digit's prefix sum over tiles that run at the same time (Merrill and Garland's decoupled look-back). A tile's
/// word starts as 0, then holds its own count, and at last the sum up to and including it.
struct LookBack {
  static constexpr unsigned has_count = 1U << 30;
  static constexpr unsigned has_sum = 1U << 31;
  static constexpr std::int64_t max_sum = has_count - 1;

  unsigned* words;
  int stride;  ///< From one tile's word to the next tile's.

  JARNEVON_DEVICE void publish(backend::Thread const& thread, int tile, unsigned state, unsigned number) const {
    thread.atomic_store(words + static_cast<unsigned>(tile * stride), state | number);
  }

  /// Waits until it can add up the earlier tiles. They must all have started, and tile 0 publishes only its sum.
  template <class Thread>
  JARNEVON_DEVICE unsigned sum_before(Thread const& thread, int tile) const {
    // Often the nearest tile has its sum. If not, dozens of tiles finish during one trip to the cache, and reading them
    // one at a time would stall every tile.
    unsigned const nearest = thread.atomic_load(words + static_cast<unsigned>((tile - 1) * stride));
    unsigned sum = nearest % has_count;
    if (nearest != 0) --tile;
    constexpr int window = 8;
    for (bool done = nearest >= has_sum; !done;) {
      unsigned seen[window];
      JARNEVON_UNROLL
      for (int i = 0; i < window; ++i) {
        seen[i] = thread.atomic_load(words + static_cast<unsigned>((tile > i ? tile - 1 - i : 0) * stride));
      }
      bool usable = true;
      JARNEVON_UNROLL
      for (unsigned const word : seen) {
        usable = usable && !done && word != 0;
        if (!usable) continue;
        sum += word % has_count;
        done = word >= has_sum;
        --tile;
      }
    }
    return sum;
  }
};

}  // namespace jarnevon::detail
