#pragma once

#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/ops/detail/workgroup_load.hpp>
#include <jarnevon/ops/sort/detail/digits.hpp>

namespace jarnevon::detail {

/// Counts the digits of some passes. Each workgroup takes a stretch of the keys.
template <class Bits, int Size = 256>
struct HistogramKernel {
  static constexpr int workgroup_size = Size;
  static constexpr int per_load = 16 / sizeof(Bits);
  static constexpr int loads = 4;
  static constexpr int step = workgroup_size * loads * per_load;
  static constexpr int capacity = 2048;  ///< Eight passes of eight bits.
  struct Shared {
    unsigned counts[capacity];
  };
  using Load = Packet<Bits, per_load>;

  Bits const* keys;
  std::int64_t n;
  std::int64_t stretch;  ///< A multiple of `per_load`.
  KeyCode<Bits> encode;
  KeyDigits digits;
  int first_pass;
  int passes;
  bool separately;  ///< Stores [pass][digit][workgroup], instead of adding to [pass][digit].
  unsigned* counts;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    // Lanes spread over as many copies of the histogram as fit, so that equal digits seldom meet in one counter.
    int const bins = passes << digits.radix_bits;
    int copies = 1;
    while (copies < 8 && 2 * copies * bins <= capacity) copies *= 2;
    for (int i = thread.index(); i < bins * copies; i += workgroup_size) shared.counts[i] = 0;
    thread.barrier();

    unsigned* const copy = shared.counts + (thread.index() & (copies - 1));
    std::int64_t at = thread.workgroup() * stretch;
    std::int64_t const end = at + stretch < n ? at + stretch : n;
    if (reinterpret_cast<std::uintptr_t>(keys) % sizeof(Load) == 0) {
      for (; at + step <= end; at += step) add<loads>(thread, reinterpret_cast<Load const*>(keys + at), copy, copies);
      for (; at + step / loads <= end; at += step / loads) {
        add<1>(thread, reinterpret_cast<Load const*>(keys + at), copy, copies);
      }
    }
    for (at += thread.index(); at < end; at += workgroup_size) {
      for (int pass = 0; pass < passes; ++pass) add(thread, encode(keys[at]), pass, copy, copies);
    }
    thread.barrier();

    for (int bin = thread.index(); bin < bins; bin += workgroup_size) {
      unsigned sum = 0;
      for (int i = 0; i < copies; ++i) sum += shared.counts[bin * copies + i];
      if (separately) {
        counts[bin * thread.workgroups() + thread.workgroup()] = sum;
      } else if (sum > 0) {
        thread.atomic_add(counts + bin, sum);
      }
    }
  }

 private:
  JARNEVON_DEVICE void add(backend::Thread const& thread, Bits key, int pass, unsigned* copy, int copies) const {
    thread.atomic_add(copy + (pass << digits.radix_bits) * copies + digits[first_pass + pass](key) * copies, 1U);
  }

  template <int Loads>
  JARNEVON_DEVICE void add(backend::Thread const& thread, Load const* first, unsigned* copy, int copies) const {
    Load loaded[Loads];
    load_strided<Size>(thread, first, loaded);
    JARNEVON_UNROLL
    for (Load& load : loaded) encode.apply(load.values);
    for (int pass = 0; pass < passes; ++pass) {
      JARNEVON_UNROLL
      for (int i = 0; i < Loads * per_load; ++i) {
        add(thread, loaded[i / per_load].values[i % per_load], pass, copy, copies);
      }
    }
  }
};

inline constexpr int histogram_lds_bytes = sizeof(HistogramKernel<std::uint32_t>::Shared);

constexpr std::int64_t histogram_ns(SortShape const& shape, Device const& device) {
  return cost::launch_ns + 3 * cost::memory_latency_ns + cost::transfer_ns(device, shape.n * size_of(shape.type));
}

}  // namespace jarnevon::detail
