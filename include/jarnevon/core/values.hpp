#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

namespace detail {

/// Not constexpr, so a constant expression that reaches it fails, and the compiler quotes the call.
inline void refuse(char const* /*why*/) {}

}  // namespace detail

/// Whole numbers for an axis, or for the edges of buckets: a `range`, `powers_of_two`, or a list in braces.
class Values {
 public:
  static constexpr std::size_t longest_list = 64;

  constexpr Values() = default;
  constexpr Values(std::initializer_list<std::int64_t> values) {
    for (auto const value : values) push_back(value);
  }

  /// For the library.
  static constexpr Values progression(std::int64_t first, std::int64_t step, std::size_t size) {
    Values values{first};
    values.step_ = step;
    values.size_ = size;
    return values;
  }

  constexpr std::size_t size() const { return size_; }
  constexpr std::int64_t operator[](std::size_t place) const {
    return step_ != 0 ? listed_[0] + step_ * static_cast<std::int64_t>(place) : listed_[place];
  }

  /// Where `value` is, or `size()`.
  constexpr std::size_t find(std::int64_t value) const {
    std::size_t place = step_ != 0 ? first_not_below(value) : 0;
    while (step_ == 0 && place < size_ && listed_[place] != value) ++place;
    return place < size_ && (*this)[place] == value ? place : size_;
  }

  /// The first of rising values that is at least `value`, or `value` itself if it is above them all.
  constexpr std::int64_t round_up(std::int64_t value) const {
    auto const place = first_not_below(value);
    return place < size_ ? (*this)[place] : value;
  }

  /// For the library.
  constexpr std::int64_t step() const { return step_; }
  constexpr void push_back(std::int64_t value) {
    if (size_ == longest_list) return detail::refuse("jarnevon: a list has at most 64 values; use range()");
    if (find(value) != size_) return detail::refuse("jarnevon: a value is listed twice");
    listed_[size_++] = value;
  }

 private:
  constexpr std::size_t first_not_below(std::int64_t value) const {
    if (value <= listed_[0]) return 0;
    if (step_ != 0) return static_cast<std::size_t>((value - listed_[0] - 1) / step_) + 1;
    std::size_t place = 0;
    while (place < size_ && listed_[place] < value) ++place;
    return place;
  }

  std::int64_t listed_[longest_list] = {};
  std::int64_t step_ = 0;  ///< 0 for a list.
  std::size_t size_ = 0;
};

/// From `first` up to and including `last`, in steps.
constexpr Values range(std::int64_t first, std::int64_t last, std::int64_t step = 1) {
  if (last < first || step < 1) detail::refuse("jarnevon: range() needs first <= last, and a step above 0");
  return Values::progression(first, step, static_cast<std::size_t>((last - first) / step) + 1);
}

/// The powers of two from `least` up to and including `most`.
constexpr Values powers_of_two(std::int64_t least, std::int64_t most) {
  Values values;
  for (int exponent = 0; exponent < 63; ++exponent) {
    if (auto const power = std::int64_t{1} << exponent; power >= least && power <= most) values.push_back(power);
  }
  if (values.size() == 0) detail::refuse("jarnevon: there is no power of two between these numbers");
  return values;
}

}  // namespace jarnevon
