#pragma once

#include <boost/hana/unpack.hpp>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/concepts.hpp>
#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/packed.hpp>

namespace jarnevon {

namespace detail {

// Spelling the ids of thousands of configurations would pass compilers' constexpr limits. So only those are spelled
// whose numbers give the same hash as the numbers in a wanted id.
constexpr std::uint64_t hash_number(std::uint64_t hash, std::uint64_t number) { return hash * 0x100000001b3U + number; }

constexpr std::uint64_t hash_numbers_of_id(std::string_view id) {
  std::uint64_t hash = 0;
  for (take_until(id, ';'); !id.empty();) {
    take_until(id, '=');
    auto const value = take_until(id, ';');
    bool const negative = value.starts_with('-');
    std::uint64_t number = 0;
    bool is_number = true;
    for (char const character : value.substr(negative ? 1 : 0)) {
      is_number = is_number && is_digit(character);
      number = number * 10 + static_cast<std::uint64_t>(character - '0');
    }
    hash = hash_number(hash, !is_number ? 0 : negative ? 0 - number : number);
  }
  return hash;
}

/// Member by member, so that reflection costs its steps once, not once for each configuration.
template <class Strategy, std::size_t Capacity>
constexpr void hash_numbers_of_configs(Family<Strategy, Capacity> const& family, std::uint64_t (&hashes)[Capacity]) {
  [[maybe_unused]] auto const add = [&](auto member_of) {
    using Member = std::remove_cvref_t<decltype(member_of(family.configs[0]))>;
    for (std::size_t i = 0; i < family.size; ++i) {
      if constexpr (std::is_integral_v<Member> && !std::is_same_v<Member, bool>) {
        hashes[i] = hash_number(hashes[i], static_cast<std::uint64_t>(member_of(family.configs[i])));
      } else {
        hashes[i] = hash_number(hashes[i], 0);
      }
    }
  };
  with_members<Strategy>([&](auto... member) { (add(member), ...); });
}

/// The configurations whose id `for_each_id(visit)` lists.
template <class Strategy, std::size_t Capacity, class Ids>
constexpr Family<Strategy, Capacity> named_by(Family<Strategy, Capacity> const& family, Ids const& for_each_id) {
  std::uint64_t hashes[Capacity] = {};
  bool named[Capacity] = {};
  hash_numbers_of_configs(family, hashes);
  for_each_id([&](std::string_view id) {
    if (strategy_of(id) != Strategy::name) return;
    auto const hash = hash_numbers_of_id(id);
    for (std::size_t i = 0; i < family.size; ++i) {
      if (hashes[i] == hash && !named[i]) named[i] = spell_id(family.configs[i]).view() == id;
    }
  });
  auto kept = family;
  kept.size = 0;
  for (std::size_t i = 0; i < family.size; ++i) {
    if (named[i]) kept.configs[kept.size++] = family.configs[i];
  }
  return kept;
}

}  // namespace detail

/// The candidates of `Op` that have a row in an embedded table, and its general ones; all of them if the table has no
/// row of `Op`. An operation that derives from `Op` and declares these as its `candidates` instantiates no others.
template <class Op>
constexpr auto kept_in(PackedTable const& table) {
  bool has_rows = false;
  for (auto const& sheet : table.sheets) has_rows = has_rows || sheet.operation == Op::name;
  if (!has_rows) return Op::candidates;

  auto const for_each_id = [&](auto const& visit) {
    for (auto const& sheet : table.sheets) {
      if (sheet.operation != Op::name) continue;
      for (auto const& variant : sheet.variants) visit(variant.id);
    }
    if constexpr (requires { Op::general; }) {
      auto const visit_all = [&](auto const& family) {
        for (std::size_t i = 0; i < family.size; ++i) visit(detail::spell_id(family.configs[i]).view());
      };
      boost::hana::unpack(Op::general.families, [&](auto const&... family) { (visit_all(family), ...); });
    }
  };
  return boost::hana::unpack(Op::candidates.families, [&](auto const&... family) {
    return detail::make_space(detail::named_by(family, for_each_id)...);
  });
}

}  // namespace jarnevon
