#pragma once

#include <jarnevon/backend/backend.hpp>

// A workgroup of `Size` threads reads a tile, and item i of a thread is element `i * Size + thread.index()`.
// Neighbouring lanes thus read neighbouring addresses, and all loads are issued before any is used.
namespace jarnevon::detail {

/// Adjacent elements that one instruction loads. They are copied as a typed value, because nvcc turns a `memcpy` into
/// loads of single bytes.
template <class T, int Count>
struct alignas(Count == 1 ? alignof(T) : Count * sizeof(T)) Packet {
  T values[Count];
};

/// Reads a whole tile.
template <int Size, class T, int Items>
JARNEVON_DEVICE void load_strided(backend::Thread const& thread, T const* tile, T (&items)[Items]) {
  JARNEVON_UNROLL
  for (int i = 0; i < Items; ++i) items[i] = tile[i * Size + thread.index()];
}

/// Reads a tile that ends after `count` elements, which must be at least one. Items past the end repeat the last
/// element: a branch around each load would make the loads wait for each other.
template <int Size, class T, int Items>
JARNEVON_DEVICE void load_strided(backend::Thread const& thread, T const* tile, int count, T (&items)[Items]) {
  JARNEVON_UNROLL
  for (int i = 0; i < Items; ++i) {
    int const position = i * Size + thread.index();
    items[i] = tile[static_cast<unsigned>(position < count ? position : count - 1)];
  }
}

}  // namespace jarnevon::detail
