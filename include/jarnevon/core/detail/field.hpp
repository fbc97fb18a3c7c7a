#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/workload.hpp>

namespace jarnevon::detail {

inline constexpr std::size_t max_fields = 32;

enum class FieldKind : std::uint8_t { integer, boolean, real, single_real, symbol };

/// A workload field without its C++ type.
struct Field {
  std::string_view name = {};
  FieldKind kind = FieldKind::integer;
  FieldRole role = FieldRole::required;
  bool is_hint = false;
  Word default_value = 0;
  Word implied_value = 0;
  Word min = std::numeric_limits<Word>::min() + 1;
  Word max = std::numeric_limits<Word>::max();
  std::span<Enumerator const> enumerators = {};  ///< Empty for an imported symbol with very many values.
  bool is_open = false;                          ///< An imported symbol may also be a name that is not listed.
  std::span<Values const> edges = {};            ///< Of its buckets, if it has any.

  constexpr bool in_key() const { return role != FieldRole::unkeyed; }
  constexpr bool is_number() const { return kind != FieldKind::symbol && kind != FieldKind::boolean; }

  /// Of an imported operation: whether it holds a type, a layout or the like, which a candidate must have run with.
  constexpr bool holds_names() const { return is_open || kind == FieldKind::boolean; }

  /// What stands for `value` in a key.
  constexpr Word keyed(Word value) const {
    return edges.empty() || value == absent_word ? value : edges[0].round_up(value);
  }
};

using Fields = std::span<Field const>;

/// The position of the field called `name`, or `fields.size()`.
constexpr std::size_t find_field(Fields fields, std::string_view name) {
  std::size_t index = 0;
  while (index < fields.size() && fields[index].name != name) ++index;
  return index;
}

template <class T>
constexpr Field field_of_type() {
  Field field;
  if constexpr (is_optional<T>) {
    field = field_of_type<typename T::value_type>();
    field.is_hint = true;
    field.role = FieldRole::wildcard;
  } else if constexpr (NamedEnum<T>) {
    field.kind = FieldKind::symbol;
    field.enumerators = enumerators<T>;
  } else if constexpr (std::is_same_v<T, bool>) {
    field.kind = FieldKind::boolean;
  } else if constexpr (std::is_floating_point_v<T>) {
    field.kind = std::is_same_v<T, float> ? FieldKind::single_real : FieldKind::real;
  } else if constexpr (sizeof(T) < sizeof(Word)) {
    field.min = std::numeric_limits<T>::min();
    field.max = std::numeric_limits<T>::max();
  } else if constexpr (std::is_unsigned_v<T>) {
    field.min = 0;
  }
  return field;
}

template <class Workload>
using WordArray = std::array<Word, MembersOf<Workload>::count>;

template <class Workload>
constexpr auto describe_fields(std::span<FieldRule const> rules) {
  std::array<Field, MembersOf<Workload>::count> fields{};
  Workload const defaults{};
  std::size_t index = 0;
  for_each_member(defaults, [&]<class T>(std::string_view name, T const& value) {
    fields[index] = field_of_type<T>();
    fields[index].name = name;
    fields[index++].default_value = to_word(value);
  });
  for (auto const& rule : rules) {
    if (rule.edges.size() != 0) {
      fields[rule.field].edges = {&rule.edges, 1};
    } else {
      fields[rule.field].role = rule.role;
      fields[rule.field].implied_value = rule.value;
    }
  }
  return fields;
}

template <class Workload>
JARNEVON_INLINE constexpr WordArray<Workload> encode(Workload const& workload) {
  return with_members<Workload>([&](auto... member) { return WordArray<Workload>{to_word(member(workload))...}; });
}

template <class Workload>
constexpr Workload decode(Words words) {
  Workload workload{};
  std::size_t index = 0;
  for_each_member(workload, [&]<class T>(std::string_view, T& member) { member = from_word<T>(words[index++]); });
  return workload;
}

}  // namespace jarnevon::detail
