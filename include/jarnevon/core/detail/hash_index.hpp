#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <jarnevon/core/detail/field.hpp>
#include <jarnevon/core/detail/hash.hpp>

// The hash index of the memo and of a table's rows: open addressing from a key to its number, which counts from 1. Any
// number of threads may find and add. Embedded tables hold such slots, so a change needs a new `packed_version`.
namespace jarnevon::detail {

/// 0 if it is empty. From the top: a key's number, `slot_collided`, and a tag from the key's hash, which mostly
/// saves a look at another key.
using HashSlot = std::uint32_t;

inline constexpr int slot_tag_bits = 5;
inline constexpr int slot_number_shift = slot_tag_bits + 1;

/// Some key found this slot taken. A search ends at a slot without this, so one that fails is easy to predict too.
inline constexpr HashSlot slot_collided = 1U << slot_tag_bits;

constexpr HashSlot tag_of(HashSlot bits) { return bits % (1U << slot_tag_bits); }

/// Whether `test(i)` holds for each place of a key. A typed caller knows the `Extent`, and gets no loop.
template <std::size_t Extent, class Test>
JARNEVON_INLINE constexpr bool all_places(std::span<Word const, Extent> key, Test const& test) {
  if constexpr (Extent == std::dynamic_extent) {
    for (std::size_t i = 0; i < key.size(); ++i) {
      if (!test(i)) return false;
    }
    return true;
  } else {
    return [&]<std::size_t... I>(std::index_sequence<I...>)
               JARNEVON_INLINE_LAMBDA { return (test(I) && ...); }(std::make_index_sequence<Extent>{});
  }
}

/// Odd, and small enough to be part of an instruction.
JARNEVON_LOCAL inline constexpr auto word_factors = [] {
  std::array<std::uint32_t, max_fields + 1> factors{};
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = static_cast<std::uint32_t>(scramble(i + 1) >> 33) | 1;
  return factors;
}();

/// The products are independent, so this takes about as long for ten fields as for two.
template <std::size_t Extent>
JARNEVON_INLINE constexpr HashSlot hash_key(std::span<Word const, Extent> key) {
  std::uint64_t sum = 0;
  all_places(key, [&](std::size_t i) JARNEVON_INLINE_LAMBDA {
    sum += static_cast<std::uint64_t>(key[i]) * word_factors[i];
    return true;
  });
  return static_cast<HashSlot>((sum ^ (sum >> 32)) * 0x9e3779b97f4a7c15U >> 32);
}

/// Nearly all keys are in their first slot. Looking only there takes a straight line of code, and few registers.
enum class LookIn : bool { all_slots, first_slot };

/// The number of `key`, or 0. There are `mask + 1` slots, and `key_of(number)` points to a key's words.
template <LookIn Where = LookIn::all_slots, std::size_t Extent, class KeyOf>
JARNEVON_INLINE constexpr HashSlot find_key(HashSlot const* slots, HashSlot mask, std::span<Word const, Extent> key,
                                            KeyOf const& key_of) {
  auto const hash = hash_key(key);
  for (auto at = (hash >> slot_tag_bits) & mask;; at = (at + 1) & mask) {
    auto slot = std::is_constant_evaluated() ? slots[at] : __atomic_load_n(slots + at, __ATOMIC_ACQUIRE);
    if (auto const number = slot >> slot_number_shift; tag_of(slot ^ hash) == 0 && number != 0) [[likely]] {
      Word const* const stored = key_of(number);
      auto const agrees = [&](std::size_t i)
                              JARNEVON_INLINE_LAMBDA { return __builtin_expect(long{stored[i] == key[i]}, 1) != 0; };
      if (all_places(key, agrees)) return number;
    }
    if (Where == LookIn::first_slot || (slot & slot_collided) == 0) return 0;
  }
}

/// The key's words must be in place, and a slot must be empty.
inline void add_key(HashSlot* slots, HashSlot mask, Words key, HashSlot number) {
  auto const hash = hash_key(key);
  for (auto at = (hash >> slot_tag_bits) & mask;; at = (at + 1) & mask) {
    if (__sync_bool_compare_and_swap(slots + at, 0, number << slot_number_shift | tag_of(hash))) return;
    __sync_fetch_and_or(slots + at, slot_collided);
  }
}

}  // namespace jarnevon::detail
