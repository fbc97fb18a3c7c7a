#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <jarnevon/table/detail/classes/ranker.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon::detail {

/// A word near one of `field`, at `level`, with the same alignment.
inline Word word_at(Field const& field, std::int64_t level, Word like) {
  // The inverse of `level_of` without its bulge, so that no library function is involved.
  auto const value = std::bit_cast<double>(
      static_cast<std::uint64_t>(std::clamp<std::int64_t>(level, 1, 92 * octave) + (1023 - 32) * octave) << 42);
  if (field.kind != FieldKind::integer) return real_word(value);
  auto const alignment = Word{1} << std::countr_zero(static_cast<std::uint64_t>(like | 256));
  auto const multiple = std::max<Word>(static_cast<Word>(value) / alignment, 1) | (alignment < 256 ? 1 : 0);
  return field.keyed(std::min(multiple * alignment, field.max));
}

/// Invents workloads between and around the given ones. Each number is moved by up to `spread` levels as well.
inline std::vector<std::vector<Word>> nearby_shapes(OperationInfo const& operation,
                                                    std::vector<std::vector<Word>> const& given, std::size_t count,
                                                    std::int64_t spread, bool varies_constants) {
  std::vector<bool> varies(operation.fields.size(), varies_constants);
  for (auto const& words : given) {
    for (std::size_t i = 0; i < words.size(); ++i) varies[i] = varies[i] || words[i] != given.front()[i];
  }
  Random random;
  std::vector<std::vector<Word>> shapes;
  for (std::size_t attempt = 0; shapes.size() < count && attempt < 4 * count; ++attempt) {
    auto const& one = given[attempt % given.size()];
    auto const& other = given[random.bits() % given.size()];
    auto const percent = random.integer(-40, 50);  // Of the way from one to the other.
    auto const reach = random.integer(0, spread);
    // A moved number that the operation refuses is often one of a few that it allows, such as a head size.
    auto const accepts = [&](std::vector<Word> call) {
      fill_open_fields(operation.fields, call);
      return bool{operation.accepts(call)};
    };
    auto shape = one;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      auto const& field = operation.fields[i];
      if (!field.in_key() || !varies[i]) continue;
      auto const slot = input_slot(operation, i);
      bool const is_size = field.is_number() && slot.level(one) > 0;
      if (is_size) {
        auto const gap = slot.level(other) > 0 ? slot.level(other) - slot.level(one) : 0;
        shape[i] = word_at(field, slot.level(one) + gap * percent / 100 + random.integer(-reach, reach),
                           random.bits() % 3 == 0 ? other[i] : one[i]);
      }
      if (random.bits() % (is_size ? 12 : 3) == 0) shape[i] = other[i];
      if (!accepts(shape)) shape[i] = one[i];
    }
    if (accepts(shape)) shapes.push_back(std::move(shape));
  }
  return shapes;
}

}  // namespace jarnevon::detail
