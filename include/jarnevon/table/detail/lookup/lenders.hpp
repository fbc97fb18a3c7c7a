#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/table/borrow.hpp>
#include <jarnevon/table/packed.hpp>

// Which other devices' measurements may serve a device, and in what order.
namespace jarnevon::detail {

struct Lending {
  bool siblings = false;
  Borrow borrow = Borrow::none;
  std::string_view named = {};  ///< A preset, or a device as a table names it. It lends first, whatever its vendor.
};

/// Applies JARNEVON_BORROW or `--borrow`, which is a level or a device.
constexpr void widen(Lending& lending, std::string_view request) {
  for (auto const level : {Borrow::none, Borrow::architecture, Borrow::vendor}) {
    if (!equal_ignoring_case(request, name_of(level))) continue;
    lending.borrow = std::max(lending.borrow, level);
    return;
  }
  if (!request.empty()) lending.named = request;
}

/// The key without its model.
constexpr std::string_view shared_key(std::string_view key) {
  auto const device = find_device(key);
  return device && !device->model.name().empty() && key.size() > device_key(*device).size
             ? key.substr(0, device_key(*device).size)
             : key;
}

/// How far a sheet's device is from ours in compute units, if it is a sibling; else 0.
constexpr int sibling_distance(std::string_view ours, std::string_view theirs) {
  auto const one = find_device(ours);
  auto const other = find_device(theirs);
  if (!one || !other || one->architecture != other->architecture || one->subgroup_size != other->subgroup_size)
    return 0;
  return std::max(one->compute_units - other->compute_units, other->compute_units - one->compute_units);
}

/// The same architecture is nearest. Then the ratios of compute units, bandwidth and LDS count. Nothing if `theirs` may
/// not lend.
constexpr std::optional<std::int64_t> lender_distance(std::string_view ours, std::string_view theirs,
                                                      Lending const& lending) {
  if (theirs == ours || theirs == shared_key(ours)) return std::nullopt;
  if (theirs == lending.named) return -2;
  if (auto const named = find_device(lending.named)) {
    if (theirs == own_key(*named).view()) return -2;
    if (theirs == device_key(*named).view()) return -1;
  }
  auto const one = find_device(ours);
  auto const other = find_device(theirs);
  if (!one || !other || one->vendor != other->vendor || one->subgroup_size != other->subgroup_size) return std::nullopt;
  bool const is_alike = one->architecture == other->architecture;
  if (lending.borrow < (is_alike ? Borrow::architecture : Borrow::vendor)) return std::nullopt;
  std::int64_t distance = is_alike ? 0 : 10'000;
  for (auto const trait : {&Device::compute_units, &Device::bandwidth_gb_s, &Device::lds_per_unit}) {
    auto const [low, high] = std::minmax((*one).*trait, (*other).*trait);
    distance += 1000 - std::int64_t{1000} * low / high;
  }
  return distance;
}

/// Nearest first.
constexpr std::vector<std::string_view> lenders_to(std::string_view device, std::span<PackedTable const> tables,
                                                   Lending const& lending) {
  std::vector<std::string_view> lenders;
  auto const consider = [&](std::string_view other) {
    auto const distance = lender_distance(device, other, lending);
    if (!distance || std::find(lenders.begin(), lenders.end(), other) != lenders.end()) return;
    auto const is_further = [&](std::string_view known) {
      return std::pair{*lender_distance(device, known, lending), known} > std::pair{*distance, other};
    };
    lenders.insert(std::find_if(lenders.begin(), lenders.end(), is_further), other);
  };
  for (auto const& table : lending.borrow == Borrow::none && lending.named.empty() ? tables.first(0) : tables) {
    for (auto const& sheet : table.sheets) consider(sheet.device);
    for (auto const& classes : table.classes) consider(classes.device);
  }
  return lenders;
}

}  // namespace jarnevon::detail
