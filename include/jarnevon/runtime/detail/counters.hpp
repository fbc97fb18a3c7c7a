#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/runtime/detail/zeroed_array.hpp>

namespace jarnevon::detail {

/// A small number of this thread's own, from 1.
JARNEVON_LOCAL inline std::size_t thread_number() {
  static std::atomic<std::size_t> threads = 0;
  thread_local std::size_t number = 0;
  if (number == 0) [[unlikely]] {
    number = threads.fetch_add(1, std::memory_order_relaxed) + 1;
  }
  return number;
}

/// True once in `period` calls on average. A fixed stride could fall into step with the application's own loop.
JARNEVON_LOCAL inline bool is_sampled(std::uint32_t period) {
  thread_local std::uint64_t state = 0;
  state = state * 6364136223846793005U + 2 * thread_number() + 1442695040888963407U;
  return (state >> 32) * period >> 32 == 0;
}

/// Exact counters for many threads, which only ever rise. Each of the first 16 threads has a copy of its own, and adds
/// to it without a locked instruction; a shared cache line would cost ten times as much. Later threads share 16 more.
class Counters {
 public:
  explicit Counters(std::size_t size) : stride_((size / 16 + 2) * 16), values_(2 * own_copies * stride_) {}

  void add(std::size_t index, std::uint64_t amount) const {
    auto const thread = thread_number() - 1;
    if (thread < own_copies) [[likely]] {
      auto const value = values_[thread * stride_ + index];
      value.store(value.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
    } else {
      values_[(own_copies + thread % own_copies) * stride_ + index].fetch_add(amount, std::memory_order_relaxed);
    }
  }

  std::uint64_t total(std::size_t index) const {
    std::uint64_t sum = 0;
    for (std::size_t copy = 0; copy < 2 * own_copies; ++copy) {
      sum += values_[copy * stride_ + index].load(std::memory_order_relaxed);
    }
    return sum;
  }

 private:
  static constexpr std::size_t own_copies = 16;

  std::size_t stride_;
  ZeroedArray<std::uint64_t> values_;
};

}  // namespace jarnevon::detail
