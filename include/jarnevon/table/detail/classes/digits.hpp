#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/attributes.hpp>

// The numbers in class rows: six bits to a character, in an alphabet that CSV and spreadsheets leave alone.
namespace jarnevon::detail {

inline constexpr std::string_view class_alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._";

/// How many characters each kind of number takes.
enum class Digits : std::uint8_t { cost = 1, small = 2, count = 3, threshold = 4, word = 11 };

inline void put_digits(std::string& text, std::uint64_t value, Digits digits) {
  for (int i = 0; i < static_cast<int>(digits); ++i, value /= 64) text += class_alphabet[value % 64];
}

/// Once something is wrong it gives zeros, so a caller needs to ask only at the end.
class DigitReader {
 public:
  explicit DigitReader(std::string_view text) : rest_(text) {}

  JARNEVON_NOINLINE std::uint64_t take(Digits digits) {
    auto const width = static_cast<std::size_t>(digits);
    require(rest_.size() >= width);
    if (!sound_) return 0;
    std::uint64_t value = 0;
    for (auto i = width; i-- != 0;) {
      auto const digit = class_alphabet.find(rest_[i]);
      require(digit != std::string_view::npos);
      value = value * 64 + digit;
    }
    rest_.remove_prefix(width);
    return sound_ ? value : 0;
  }

  void require(bool condition) { sound_ = sound_ && condition; }
  bool has_more() const { return sound_ && !rest_.empty(); }
  bool read_whole() const { return sound_ && rest_.empty(); }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace jarnevon::detail
