#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <jarnevon/core/detail/attributes.hpp>

// Numbers to and from text, through <charconv>, which no locale affects.
namespace jarnevon::detail {

/// The number that all of `text` spells.
template <class Number>
JARNEVON_NOINLINE std::optional<Number> parse_number(std::string_view text) {
  if (text.size() > 1 && text.front() == '+' && text[1] != '-') text.remove_prefix(1);
  Number value{};
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The shortest text that reads back as `value`. From 2^53 on it has an exponent, so that it never passes for an
/// integer.
JARNEVON_NOINLINE inline std::string format_real(double value) {
  std::array<char, 32> buffer{};
  auto* const first = buffer.data();
  auto* const last = first + buffer.size();
  bool const exact = value > -0x1p53 && value < 0x1p53;
  return {first,
          (exact ? std::to_chars(first, last, value) : std::to_chars(first, last, value, std::chars_format::scientific))
              .ptr};
}

inline std::string format_fixed(double value, int decimals) {
  std::array<char, 400> buffer{};
  auto* const first = buffer.data();
  return {first, std::to_chars(first, first + buffer.size(), value, std::chars_format::fixed, decimals).ptr};
}

/// Not inlined, because hundreds of messages would each be compiled into a copy of it.
JARNEVON_NOINLINE inline std::string concat_views(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (auto const part : parts) size += part.size();
  std::string text;
  text.reserve(size);
  for (auto const part : parts) text += part;
  return text;
}

/// Joins strings, string views and literals.
template <class... Parts>
std::string concat(Parts const&... parts) {
  return concat_views({parts...});
}

template <class Texts>
std::string joined(Texts const& texts, std::string_view separator = ", ") {
  std::string all;
  for (auto const& text : texts) all += concat(all.empty() ? "" : separator, text);
  return all;
}

/// Input text as a message shows it: quoted, on one line, and not too long.
JARNEVON_COLD inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown{text.substr(0, longest)};
  for (char& character : shown) {
    if (static_cast<unsigned char>(character) < ' ') character = '?';
  }
  return concat("'", shown, text.size() > longest ? "...'" : "'");
}

}  // namespace jarnevon::detail
