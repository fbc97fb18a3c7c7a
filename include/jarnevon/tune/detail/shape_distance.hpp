#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <jarnevon/core/detail/field.hpp>

namespace jarnevon::detail {

inline constexpr double another_kind = 3;

inline bool is_size(Field const& field, Word word) { return field.is_number() && word != absent_word; }

inline double octaves_of(Field const& field, Word word) {
  double const value = field.kind == FieldKind::integer ? static_cast<double>(word) : real_of(word);
  return std::isfinite(value) ? std::copysign(std::log2(1 + std::abs(value)), value) : 0;
}

/// How unlike two workloads are. It is 1 for a factor of two in one size, and more for another type or layout.
inline double shape_distance(Fields fields, Words one, Words other) {
  double sum = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (one[i] == other[i] || !fields[i].in_key()) continue;
    bool const are_sizes = is_size(fields[i], one[i]) && is_size(fields[i], other[i]);
    sum += are_sizes ? std::abs(octaves_of(fields[i], one[i]) - octaves_of(fields[i], other[i])) : another_kind;
  }
  return sum;
}

/// The largest factor by which a size of `to` exceeds that of `from`; at least 1.
inline double shape_growth(Fields fields, Words from, Words to) {
  double most = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].in_key() && is_size(fields[i], from[i]) && is_size(fields[i], to[i]))
      most = std::max(most, octaves_of(fields[i], to[i]) - octaves_of(fields[i], from[i]));
  }
  return std::exp2(most);
}

}  // namespace jarnevon::detail
