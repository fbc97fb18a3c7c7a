#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <jarnevon/core/detail/language.hpp>

// Stored tables hold the results of these functions: they must never change.
namespace jarnevon::detail {

/// Makes every bit of the result depend on every bit of `value`.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93U;
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93U;
  return value ^ (value >> 32);
}

constexpr std::uint64_t hash_combine(std::uint64_t seed, std::uint64_t value) {
  return scramble(seed + 0x9e3779b97f4a7c15U) ^ value;
}

/// 64-bit FNV-1a.
constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (char const character : text) hash = (hash ^ static_cast<unsigned char>(character)) * 0x100000001b3U;
  return hash;
}

constexpr std::uint64_t hash_words(std::span<std::int64_t const> words) {
  std::uint64_t hash = 0;
  for (auto const word : words) {
    hash = (hash + static_cast<std::uint64_t>(word)) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29;
  }
  return scramble(hash);
}

}  // namespace jarnevon::detail
