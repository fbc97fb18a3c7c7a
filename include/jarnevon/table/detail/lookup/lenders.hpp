#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/table/borrow.hpp>
#include <jarnevon/table/detail/lookup/device_keys.hpp>
#include <jarnevon/table/packed.hpp>

// Which other devices' measurements may serve a device, and in what order. A request to borrow is a list, between
// commas, of levels and of devices.
namespace jarnevon::detail {

/// The devices for which the tables have rows or classes.
JARNEVON_COLD constexpr std::vector<std::string_view> devices_in(std::span<PackedTable const> tables) {
  std::vector<std::string_view> devices;
  auto const note = [&](std::string_view device) {
    if (std::ranges::find(devices, device) == devices.end()) devices.push_back(device);
  };
  for (auto const& table : tables) {
    for (auto const& group : table.groups) note(group.device);
    for (auto const& classes : table.classes) note(classes.device);
  }
  return devices;
}

/// The first entry of `request` that is neither a level, a known device nor one of the tables'; empty if there is none.
JARNEVON_COLD constexpr std::string_view unknown_lender(std::string_view request, std::span<PackedTable const> tables) {
  while (!request.empty()) {
    auto const entry = trim(take_until(request, ','));
    if (entry.empty() || find_device(entry) || equal_ignoring_case(entry, Borrow::none) ||
        equal_ignoring_case(entry, Borrow::architecture) || equal_ignoring_case(entry, Borrow::vendor)) {
      continue;
    }
    auto const devices = devices_in(tables);
    if (std::ranges::find(devices, entry) == devices.end()) return entry;
  }
  return {};
}

/// The same architecture is nearest. Then the ratios of compute units, bandwidth and LDS count.
constexpr std::int64_t device_distance(Device const& one, Device const& other) {
  std::int64_t distance = one.architecture == other.architecture ? 0 : 10'000;
  for (auto const trait : {&Device::compute_units, &Device::bandwidth_gb_s, &Device::lds_per_unit}) {
    auto const [low, high] = std::minmax(one.*trait, other.*trait);
    distance += 1000 - std::int64_t{1000} * low / high;
  }
  return distance;
}

/// Lower lends first: the devices that `request` names, in its order, and then those that a level admits. Nothing if
/// `theirs` may not lend.
JARNEVON_COLD constexpr std::optional<std::int64_t> lender_place(std::string_view ours, std::string_view theirs,
                                                                 std::string_view request) {
  if (DeviceKeys{ours}.contains(theirs)) return std::nullopt;
  auto const one = find_device(ours);
  auto const other = find_device(theirs);
  bool const is_akin = one && other && one->vendor == other->vendor && one->subgroup_size == other->subgroup_size;
  bool admitted = false;
  while (!request.empty()) {
    auto const entry = trim(take_until(request, ','));
    if (DeviceKeys const named{entry}; named.contains(theirs))
      return -2 * std::ssize(request) - (theirs == named.own() ? 2 : 1);
    admitted |=
        is_akin && (equal_ignoring_case(entry, Borrow::vendor) ||
                    (equal_ignoring_case(entry, Borrow::architecture) && one->architecture == other->architecture));
  }
  return admitted ? std::optional{device_distance(*one, *other)} : std::nullopt;
}

/// In the order in which they lend.
JARNEVON_COLD constexpr std::vector<std::string_view> lenders_to(std::string_view device,
                                                                 std::span<PackedTable const> tables,
                                                                 std::string_view request) {
  std::vector<std::string_view> lenders;
  for (auto const other : devices_in(tables)) {
    auto const place = lender_place(device, other, request);
    if (!place) continue;
    auto const is_later = [&](std::string_view known) {
      return std::pair{*lender_place(device, known, request), known} > std::pair{*place, other};
    };
    lenders.insert(std::ranges::find_if(lenders, is_later), other);
  }
  return lenders;
}

}  // namespace jarnevon::detail
