#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <jarnevon/backend/backend.hpp>

// Reductions across the threads of a subgroup or workgroup. None needs an identity element.
namespace jarnevon::detail {

/// Room for `Count` values. Shared memory cannot hold a type with a constructor or default member values.
template <class T, int Count, std::size_t Alignment = alignof(T)>
struct alignas(Alignment) Uninitialised {
  unsigned char bytes[sizeof(T) * Count];

  JARNEVON_DEVICE T& operator[](int index) { return reinterpret_cast<T*>(bytes)[index]; }
};

/// Each aligned group of `Lanes` lanes adds up its values. The group's first lane has the result.
template <int Lanes, class T>
JARNEVON_DEVICE T sum_lanes(backend::Thread const& thread, T value) {
  JARNEVON_UNROLL
  for (int distance = Lanes / 2; distance > 0; distance /= 2) value += thread.shuffle_xor(value, distance);
  return value;
}

/// Combines the values of the first `active` threads; thread 0 has the result. A barrier must precede another use.
///
/// With `Shuffles`, only one value for each subgroup passes through shared memory. Without, all do, in an order that
/// does not depend on the subgroup size.
template <class T, int Size, bool Shuffles = true>
struct WorkgroupReduce {
  Uninitialised<T, Shuffles ? Size / 32 : Size> values;

  template <class Combine>
  JARNEVON_DEVICE T operator()(backend::Thread const& thread, T value, Combine const& combine, int active = Size) {
    if constexpr (Shuffles) {
      // Only the last tile of an input can be short of threads, so the others are spared the comparisons.
      if (active == Size) return by_shuffles<true>(thread, value, combine, Size);
      return by_shuffles<false>(thread, value, combine, active);
    } else {
      return through_lds(thread, value, combine, active);
    }
  }

 private:
  template <bool AllActive, class Combine>
  JARNEVON_DEVICE T by_shuffles(backend::Thread const& thread, T value, Combine const& combine, int active) {
    int const width = thread.subgroup_size();
    // Not a loop, which clang 15 fails to unroll once each distance has its own instruction.
    auto const step = [&](int distance) {
      T const other = thread.shuffle_xor(value, distance);
      if (AllActive || (thread.lane() < distance && thread.index() + distance < active)) value = combine(value, other);
    };
    if (width == 64) step(32);
    step(16);
    step(8);
    step(4);
    step(2);
    step(1);
    if (thread.lane() == 0) values[thread.subgroup()] = value;
    thread.barrier();
    if (thread.index() == 0) {
      for (int subgroup = 1; subgroup * width < active; ++subgroup) value = combine(value, values[subgroup]);
    }
    return value;
  }

  template <class Combine>
  JARNEVON_DEVICE T through_lds(backend::Thread const& thread, T value, Combine const& combine, int active) {
    int const index = thread.index();
    JARNEVON_UNROLL
    for (int distance = Size / 2; distance > 0; distance /= 2) {
      if (index >= distance && index < 2 * distance) values[index] = value;
      thread.barrier();
      if (index < distance && index + distance < active) value = combine(value, values[index + distance]);
    }
    return value;
  }
};

/// The dependent steps of those reductions, for scorers.
constexpr std::int64_t sum_lanes_ns(int lanes) {
  return std::int64_t{20} * std::countr_zero(static_cast<unsigned>(lanes));
}

constexpr std::int64_t workgroup_reduce_ns(int size, int subgroup_size, bool shuffles = true) {
  constexpr std::int64_t barrier_ns = 60;
  if (shuffles) return sum_lanes_ns(subgroup_size) + barrier_ns + std::int64_t{10} * (size / subgroup_size);
  return barrier_ns * std::countr_zero(static_cast<unsigned>(size));
}

}  // namespace jarnevon::detail
