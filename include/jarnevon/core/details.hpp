#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// A parameter of a candidate, or a figure derived from it.
struct Detail {
  std::string_view name = {};
  std::int64_t value = 0;
  std::string_view symbol = {};  ///< How a boolean, enumerator or type is spelled; empty for a number.
};

/// Up to 32 details, held without allocation.
class Details {
 public:
  constexpr Details() = default;
  constexpr Details(std::initializer_list<Detail> details) {
    for (auto const& detail : details) push_back(detail);
  }

  constexpr void push_back(Detail const& detail) {
    if (size_ < items_.size()) items_[size_++] = detail;
  }
  constexpr Detail const* begin() const { return items_.data(); }
  constexpr Detail const* end() const { return items_.data() + size_; }

  constexpr std::optional<std::int64_t> operator[](std::string_view name) const {
    for (auto const& detail : *this) {
      if (detail.name == name) return detail.value;
    }
    return std::nullopt;
  }

 private:
  std::array<Detail, 32> items_ = {};
  std::size_t size_ = 0;
};

}  // namespace jarnevon
