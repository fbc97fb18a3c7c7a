#pragma once

#include <string_view>

#include <jarnevon/core/detail/operation_info.hpp>

// Pins and bans: comma-separated patterns. Each is an id or a strategy's name, may use `*` and `?`, and may start with
// "operation:" to apply to that operation alone.
namespace jarnevon::detail {

JARNEVON_COLD constexpr bool pattern_selects(std::string_view pattern, std::string_view operation,
                                             std::string_view id) {
  auto const selects = [&](std::string_view text) {
    return matches_pattern(text, id) || matches_pattern(text, strategy_of(id));
  };
  auto unqualified = pattern;
  return selects(pattern) || (take_until(unqualified, ':') == operation && selects(unqualified));
}

constexpr bool any_pattern_selects(std::string_view patterns, OperationInfo const& operation, int index) {
  while (!patterns.empty()) {
    auto const pattern = trim(take_until(patterns, ','));
    if (!pattern.empty() && pattern_selects(pattern, operation.name, operation[index].id)) return true;
  }
  return false;
}

constexpr bool selects_any(std::string_view pattern, OperationInfo const& operation) {
  for (auto const& candidate : operation.candidates()) {
    if (pattern_selects(pattern, operation.name, candidate.id)) return true;
  }
  return false;
}

}  // namespace jarnevon::detail
