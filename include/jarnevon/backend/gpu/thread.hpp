#pragma once

#include <cstdint>

#include <jarnevon/backend/detail/by_words.hpp>
#include <jarnevon/backend/gpu/detail/api.hpp>

namespace jarnevon::JARNEVON_BACKEND {

/// The vocabulary of a kernel. `host/thread.hpp` documents it.
class Thread {
 public:
  JARNEVON_DEVICE int index() const { return static_cast<int>(threadIdx.x); }
  JARNEVON_DEVICE std::int64_t workgroup() const { return blockIdx.x; }
  JARNEVON_DEVICE std::int64_t workgroups() const { return gridDim.x; }
  JARNEVON_DEVICE int subgroup_size() const { return detail::gpu::subgroup_size(); }
  JARNEVON_DEVICE int lane() const { return index() & (subgroup_size() - 1); }
  JARNEVON_DEVICE int subgroup() const {
    return static_cast<int>(threadIdx.x / static_cast<unsigned>(subgroup_size()));
  }

  JARNEVON_DEVICE void barrier() const { __syncthreads(); }
  JARNEVON_DEVICE void subgroup_barrier() const { detail::gpu::subgroup_barrier(); }
  JARNEVON_DEVICE std::uint64_t ballot(bool vote) const { return detail::gpu::ballot(vote); }
  template <int Bits>
  JARNEVON_DEVICE std::uint64_t match(unsigned word) const {
    return detail::gpu::match<Bits>(word);
  }
  JARNEVON_DEVICE int count_lanes(std::uint64_t mask) const { return static_cast<int>(__popcll(mask)); }
  JARNEVON_DEVICE int count_lower_lanes(std::uint64_t mask) const { return detail::gpu::count_lower_lanes(mask); }

  template <class T>
  JARNEVON_DEVICE T shuffle(T const& value, int from_lane) const {
    return detail::by_words<unsigned>(value, [=](unsigned word) { return detail::gpu::shuffle(word, from_lane); });
  }
  template <class T>
  JARNEVON_DEVICE T shuffle_down(T const& value, int distance) const {
    return detail::by_words<unsigned>(
        value, [=](unsigned word) { return detail::gpu::shuffle_down(word, static_cast<unsigned>(distance)); });
  }
  template <class T>
  JARNEVON_DEVICE T shuffle_up(T const& value, int distance) const {
    return detail::by_words<unsigned>(
        value, [=](unsigned word) { return detail::gpu::shuffle_up(word, static_cast<unsigned>(distance)); });
  }
  template <class T>
  JARNEVON_DEVICE T shuffle_xor(T const& value, int mask) const {
    return detail::by_words<unsigned>(
        value, [=](unsigned word) { return detail::gpu::shuffle_xor(word, static_cast<unsigned>(mask)); });
  }

  template <class T>
  JARNEVON_DEVICE T atomic_add(T* address, T value) const {
    return atomicAdd(address, value);
  }
  JARNEVON_DEVICE unsigned atomic_load(unsigned const* address) const { return detail::gpu::atomic_load(address); }
  JARNEVON_DEVICE void atomic_store(unsigned* address, unsigned word) const {
    detail::gpu::atomic_store(address, word);
  }
};

}  // namespace jarnevon::JARNEVON_BACKEND
