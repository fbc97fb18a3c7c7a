#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <jarnevon/core/detail/attributes.hpp>

namespace jarnevon::detail {

/// Text that a constant expression can build. What does not fit is dropped, and `overflowed` says so.
template <std::size_t Capacity>
struct FixedText {
  char characters[Capacity + 1] = {};
  std::size_t size = 0;
  bool overflowed = false;

  constexpr FixedText& operator<<(char character) {
    overflowed |= size == Capacity;
    if (!overflowed) characters[size++] = character;
    return *this;
  }
  constexpr FixedText& operator<<(std::string_view text) {
    // Plain pointers, because a constant expression pays for each call, and every id is spelled in one.
    char const* next = text.data();
    std::size_t const wanted = size + text.size();
    overflowed |= wanted > Capacity;
    for (std::size_t const end = wanted > Capacity ? Capacity : wanted; size != end;) characters[size++] = *next++;
    return *this;
  }
  constexpr FixedText& operator<<(std::int64_t number) {
    auto const magnitude = number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
    std::uint64_t power = 1;
    while (magnitude / power >= 10) power *= 10;
    if (number < 0) *this << '-';
    for (; power != 0; power /= 10) *this << static_cast<char>('0' + magnitude / power % 10);
    return *this;
  }
  constexpr std::string_view view() const { return {characters, size}; }
};

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// ASCII only, so that the process locale changes nothing.
constexpr char to_lower(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}

JARNEVON_NOINLINE constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (to_lower(left[i]) != to_lower(right[i])) return false;
  }
  return true;
}

JARNEVON_NOINLINE constexpr std::string_view trim(std::string_view text) {
  auto const blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns what stands before the first `separator`, or all of `text` if there is none.
JARNEVON_NOINLINE constexpr std::string_view take_until(std::string_view& text, char separator) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != separator) ++length;
  auto const head = text.substr(0, length);
  text.remove_prefix(length < text.size() ? length + 1 : length);
  return head;
}

/// Whether `text` matches `pattern`, in which `*` stands for any run of characters and `?` for any one.
JARNEVON_NOINLINE constexpr bool matches_pattern(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t after_star = 0;
  std::size_t retry = 0;
  for (std::size_t i = 0; i < text.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      retry = i;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[i])) {
      ++at;
      ++i;
    } else if (after_star != 0) {
      at = after_star;
      i = ++retry;
    } else {
      return false;
    }
  }
  while (at < pattern.size() && pattern[at] == '*') ++at;
  return at == pattern.size();
}

}  // namespace jarnevon::detail
