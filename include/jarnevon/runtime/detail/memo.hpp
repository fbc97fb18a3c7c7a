#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <new>
#include <span>

#include <jarnevon/core/detail/hash_index.hpp>
#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/runtime/detail/zeroed_array.hpp>

namespace jarnevon::detail {

/// Choices by key, for any number of threads. Entries are only ever added, and never change once a slot points to them,
/// so a hit writes nothing and threads do not slow each other down. When it is full, it stops adding.
class Memo {
 public:
  static constexpr std::size_t max_capacity = (std::size_t{1} << 20) - 1;

  Memo(std::size_t key_words, std::size_t capacity)
      : capacity_(std::min(capacity, max_capacity)),
        mask_(static_cast<HashSlot>(std::bit_ceil(4 * capacity_) - 1)),
        stride_(static_cast<HashSlot>(key_words + choice_words)),
        slots_(mask_ + 1),
        entries_((capacity_ + 1) * stride_) {}

  /// Null if the key is not there.
  template <LookIn Where = LookIn::all_slots, std::size_t Extent>
  JARNEVON_INLINE Choice const* find(std::span<Word const, Extent> key) const {
    auto const key_at = [this](HashSlot offset) JARNEVON_INLINE_LAMBDA { return entries_.data() + offset; };
    auto const offset = find_key<Where>(slots_.data(), mask_, key, key_at);
    if (offset == 0) return nullptr;
    return &reinterpret_cast<Choice const&>(key_at(offset)[key.size()]);
  }

  /// Gives the copy, or null if there is no room. Two threads may both add one key, with the same choice.
  Choice const* add(Words key, Choice const& chosen) {
    if (used_.load(std::memory_order_relaxed) >= capacity_) return nullptr;
    auto const entry = used_.fetch_add(1, std::memory_order_relaxed) + 1;
    if (entry > capacity_) return nullptr;
    auto const* const copy = new (std::copy(key.begin(), key.end(), entries_.data() + entry * stride_)) Choice{chosen};
    add_key(slots_.data(), mask_, key, entry * stride_);
    return copy;
  }

  /// The entry that holds a choice, counted from 1; or 0 for null.
  HashSlot entry_of(Choice const* choice) const {
    return choice != nullptr ? static_cast<HashSlot>(reinterpret_cast<Word const*>(choice) - entries_.data()) / stride_
                             : 0;
  }

  std::size_t capacity() const { return capacity_; }

  /// Calls `visit(entry, key)` for each entry. Other threads may go on adding.
  template <class Visitor>
  void for_each(Visitor const& visit) const {
    for (std::size_t at = 0; at <= mask_; ++at) {
      auto const offset = slots_[at].load(std::memory_order_acquire) >> slot_number_shift;
      if (offset != 0) visit(offset / stride_, Words{entries_.data() + offset, stride_ - choice_words});
    }
  }

 private:
  static constexpr std::size_t choice_words = sizeof(Choice) / sizeof(Word);

  std::size_t capacity_;
  HashSlot mask_;
  HashSlot stride_;
  ZeroedArray<HashSlot> slots_;  ///< A key's number is where its entry starts, which saves a hit a multiplication.
  ZeroedArray<Word> entries_;    ///< Each is a key and then its choice. The first is not used.
  alignas(64) std::atomic<HashSlot> used_ = 0;
};

}  // namespace jarnevon::detail
