#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/candidate.hpp>
#include <jarnevon/core/detail/id_text.hpp>

// From an id back to its configuration.
namespace jarnevon::detail {

template <class... Types>
constexpr OneOf<Types...> type_called(std::string_view name, OneOf<Types...> type) {
  while (type.index + 1 < sizeof...(Types) && type.name() != name) ++type.index;
  return type;
}

/// Any value at all, if `text` spells none.
template <class T>
constexpr T parameter_spelled(std::string_view text) {
  if constexpr (std::is_same_v<T, bool>) {
    return text == "true";
  } else if constexpr (is_one_of<T>) {
    return type_called(text, T{});
  } else {
    if constexpr (NamedEnum<T>) {
      for (auto const& enumerator : enumerators<T>) {
        if (enumerator.name == text) return static_cast<T>(enumerator.value);
      }
    }
    std::uint64_t number = 0;
    for (char const digit : text) number = is_digit(digit) ? number * 10 + static_cast<std::uint64_t>(digit - '0') : 0;
    return static_cast<T>(text.starts_with('-') ? 0 - number : number);
  }
}

/// The configuration of `Strategy` whose id is exactly `id`.
template <class Strategy>
JARNEVON_COLD constexpr std::optional<Strategy> parse_id(std::string_view id) {
  if (named_strategy(id) != strategy_name<Strategy>()) return std::nullopt;
  Strategy config{};
  auto parameter = parameters_of(id);
  for_each_member(config, [&]<class T>(std::string_view, T& value) {
    value = parameter_spelled<T>((*parameter).value);
    ++parameter;
  });
  return spell_id(config).view() == id ? std::optional{config} : std::nullopt;
}

template <class Strategy>
constexpr bool same_config(Strategy const& one, Strategy const& other) {
  return with_members<Strategy>([&](auto... member) { return ((member(one) == member(other)) && ...); });
}

}  // namespace jarnevon::detail
