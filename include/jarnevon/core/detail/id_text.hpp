#pragma once

#include <string_view>

#include <jarnevon/core/detail/text.hpp>

// The one reader of ids. An id is "tile;m=64;n=32", or without a strategy, as other tools' are, "m=64;n=32".
namespace jarnevon::detail {

/// Empty if the id starts with a parameter.
constexpr std::string_view named_strategy(std::string_view id) {
  auto const first = take_until(id, ';');
  auto rest = first;
  return take_until(rest, '=').size() == first.size() ? first : std::string_view{};
}

struct IdParameter {
  std::string_view name = {};
  std::string_view value = {};
};

/// The parameters of an id, in order. It is its own iterator.
class IdParameters {
 public:
  struct End {};

  constexpr explicit IdParameters(std::string_view id) : rest_(id) { ++*this; }

  constexpr IdParameters begin() const { return *this; }
  static constexpr End end() { return {}; }
  constexpr bool operator!=(End /*end*/) const { return !current_.name.empty(); }
  constexpr IdParameter operator*() const { return current_; }

  constexpr IdParameters& operator++() {
    current_ = IdParameter{};
    while (current_.name.empty() && !rest_.empty()) {
      auto const part = take_until(rest_, ';');
      auto value = part;
      auto const name = take_until(value, '=');
      if (name.size() < part.size()) current_ = IdParameter{name, value};
    }
    return *this;
  }

 private:
  std::string_view rest_;
  IdParameter current_;
};

constexpr IdParameters parameters_of(std::string_view id) { return IdParameters{id}; }

}  // namespace jarnevon::detail
