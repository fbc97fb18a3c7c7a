#pragma once

#include <cstddef>

#include <jarnevon/backend/config.hpp>

namespace jarnevon::detail {

/// Replaces each word of a trivially copyable value by `exchange(word)`, so that any such type can be shuffled.
template <class Unit, class T, class Exchange>
JARNEVON_DEVICE T by_words(T value, Exchange const& exchange) {
  constexpr std::size_t count = (sizeof(T) + sizeof(Unit) - 1) / sizeof(Unit);
  Unit words[count] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  JARNEVON_UNROLL
  for (std::size_t i = 0; i < count; ++i) words[i] = exchange(words[i]);
  __builtin_memcpy(reinterpret_cast<std::byte*>(&value), words, sizeof(T));
  return value;
}

}  // namespace jarnevon::detail
