#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <jarnevon/core/detail/reflect.hpp>
#include <jarnevon/core/detail/word.hpp>
#include <jarnevon/core/values.hpp>

namespace jarnevon {

/// A workload field that the caller may leave out; any `std::optional` field is one. A hint that is given is part of
/// the key, and rows measured without it serve when none was measured with it.
using Hint = std::optional<std::int64_t>;

namespace detail {

/// What a table row means when it does not mention a field.
enum class FieldRole : std::uint8_t {
  required,  ///< The row is invalid.
  implied,   ///< It stands for one declared value.
  wildcard,  ///< It matches any value.
  unkeyed,   ///< Nothing: rows never mention the field.
};

}  // namespace detail

/// One entry of an operation's optional `field_rules` array. Make it with `unkeyed`, `implied`, `wildcard` or
/// `bucketed`.
struct FieldRule {
  std::size_t field = 0;
  detail::FieldRole role = detail::FieldRole::required;
  detail::Word value = 0;
  Values edges = {};
};

/// The field reaches `supports` and `score`, but tables and profiles ignore it: alignment or aliasing, say.
template <class Workload, class T>
constexpr FieldRule unkeyed(T Workload::* member) {
  return {detail::member_index(member), detail::FieldRole::unkeyed};
}

/// The field is new, and rows written without it were measured with `value`.
template <class Workload, class T>
constexpr FieldRule implied(T Workload::* member, std::type_identity_t<T> value) {
  return {detail::member_index(member), detail::FieldRole::implied, detail::to_word(value)};
}

/// The field is new, and rows written without it serve every value of it.
template <class Workload, class T>
constexpr FieldRule wildcard(T Workload::* member) {
  return {detail::member_index(member), detail::FieldRole::wildcard};
}

/// Tables and profiles round the field up to the next of these rising edges, and a bucket is tuned at its upper edge.
/// A value above the last edge stands for itself. `supports`, `score` and `prefer` see the true value.
template <class Workload, class T>
  requires(std::is_integral_v<T> || std::is_same_v<T, Hint>)
constexpr FieldRule bucketed(T Workload::* member, Values const& edges) {
  for (std::size_t i = 1; edges.step() == 0 && i < edges.size(); ++i) {
    if (edges[i] < edges[i - 1]) detail::refuse("jarnevon: the edges of buckets must rise");
  }
  return {.field = detail::member_index(member), .edges = edges};
}

}  // namespace jarnevon
