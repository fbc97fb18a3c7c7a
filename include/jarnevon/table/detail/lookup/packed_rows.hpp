#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <jarnevon/core/detail/hash_index.hpp>
#include <jarnevon/table/detail/file/row_status.hpp>
#include <jarnevon/table/detail/file/variant.hpp>

namespace jarnevon::detail {

/// A set of statuses has this bit for each.
constexpr std::uint8_t bit_of(RowStatus status) {
  return static_cast<std::uint8_t>(1U << static_cast<unsigned>(status));
}

/// The problems of one operation and device whose workloads name the same fields, with a hash index over them.
/// It is made of integer arrays because those stay within compilers' constexpr limits at any size.
struct PackedRows {
  std::string_view operation = {};
  std::string_view device = {};
  bool imported = false;
  std::span<std::string_view const> columns = {};
  std::span<Variant const> variants = {};
  std::span<Word const> keys = {};                   ///< A word for each column of each problem.
  std::span<std::uint32_t const> starts = {};        ///< Where each problem's rows begin, and where the last one's end.
  std::span<std::uint32_t const> row_variants = {};  ///< Each problem's rows are in the order in which they serve.
  std::span<std::uint32_t const> row_times_ns = {};  ///< 0 for a row without a time.
  std::span<HashSlot const> slots = {};              ///< From a key to its problem's number plus one.
  std::span<std::uint8_t const> row_statuses = {};   ///< Empty if every row is `ok`.
  std::span<std::uint8_t const> variant_statuses = {};  ///< For each variant, the set of its rows' statuses; the same.

  constexpr RowStatus status(std::size_t row) const {
    return row_statuses.empty() ? RowStatus::ok : static_cast<RowStatus>(row_statuses[row]);
  }
  constexpr std::uint8_t statuses_of(std::size_t variant) const {
    return variant_statuses.empty() ? bit_of(RowStatus::ok) : variant_statuses[variant];
  }
  constexpr bool has_row_with(RowStatus status, std::size_t variant) const {
    return (statuses_of(variant) & bit_of(status)) != 0;
  }
  constexpr bool has_only(RowStatus status, std::size_t variant) const {
    return statuses_of(variant) == bit_of(status);
  }

  constexpr std::size_t problems() const { return starts.size() - 1; }
  constexpr Words key(std::size_t problem) const { return keys.subspan(problem * columns.size(), columns.size()); }

  /// The number of the problem with this key, or `problems()`.
  JARNEVON_INLINE constexpr std::size_t find(Words wanted) const {
    auto const number = find_key(slots.data(), static_cast<HashSlot>(slots.size() - 1), wanted,
                                 [&](HashSlot found) { return key(found - 1).data(); });
    return number != 0 ? number - 1 : problems();
  }
};

}  // namespace jarnevon::detail
