#pragma once

#include <optional>
#include <string_view>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/device.hpp>

// The figures come from vendors' documents and commonly quoted specifications. None was measured, and a live query
// wins.
namespace jarnevon {

namespace detail {

/// What differs between products of one architecture family.
struct Product {
  Architecture architecture;
  int compute_units;
  int clock_mhz;
  int bandwidth_gb_s;
  int l2_mib;
  int last_level_mib;
  int matrix_fma;
  Architecture model = {};
};

constexpr Device make_device(Device family, Product const& product) {
  family.architecture = product.architecture;
  family.compute_units = product.compute_units;
  family.clock_mhz = product.clock_mhz;
  family.bandwidth_gb_s = product.bandwidth_gb_s;
  family.l2_kib = product.l2_mib << 10;
  family.last_level_kib = product.last_level_mib << 10;
  family.matrix_fma_per_unit = product.matrix_fma;
  family.model = product.model;
  return family;
}

inline constexpr Device gcn{
    .max_workgroups_per_unit = 40, .subgroups_per_simd = 10, .registers_per_lane = 256, .register_step = 4};
inline constexpr Device cdna{.max_registers_per_thread = 512};
inline constexpr Device cdna3{.max_registers_per_thread = 512, .fma_lanes_per_unit = 128};
inline constexpr Device cdna4{.lds_per_unit = 160 << 10,
                              .lds_per_workgroup = 160 << 10,
                              .max_registers_per_thread = 512,
                              .fma_lanes_per_unit = 128};

constexpr Device rdna(int registers_per_lane, int register_step, int fma_lanes) {
  return {.subgroup_size = 32,
          .max_workgroups_per_unit = 64,
          .lds_per_unit = 128 << 10,
          .subgroups_per_simd = 16,
          .registers_per_lane = registers_per_lane,
          .register_step = register_step,
          .fma_lanes_per_unit = fma_lanes};
}

inline constexpr Device rdna2 = rdna(1024, 16, 128);
inline constexpr Device rdna3 = rdna(1536, 24, 256);  // RDNA 4 has the same figures.

constexpr Device nvidia(int lds_kib, int fma_lanes) {
  return {.vendor = Vendor::nvidia,
          .subgroup_size = 32,
          .lds_per_unit = lds_kib << 10,
          .lds_per_workgroup = 48 << 10,
          .lds_reserved = 1 << 10,
          .subgroups_per_simd = 16,
          .max_registers_per_thread = 255,
          .fma_lanes_per_unit = fma_lanes};
}

/// The chips for graphics have smaller multiprocessors than those for data centres.
constexpr Device nvidia_rtx(int workgroups_per_unit) {
  auto device = nvidia(100, 128);
  device.subgroups_per_simd = 12;
  device.max_workgroups_per_unit = workgroups_per_unit;
  return device;
}

/// The host backend poses as a small GPU, so that scorers exercise the same choices.
constexpr Device host_device(int subgroup_size) {
  return make_device({.vendor = Vendor::host, .subgroup_size = subgroup_size}, {"host", 4, 1500, 64, 4, 4, 0});
}

}  // namespace detail

namespace devices {

// clang-format off
//                                                                                 target     units   MHz  GB/s  L2  last  matrix
inline constexpr Device radeonvii = detail::make_device(detail::gcn,              {"gfx906",   60, 1750, 1024,  4,   4,     0});
inline constexpr Device mi100     = detail::make_device(detail::gcn,              {"gfx908",  120, 1502, 1228,  8,   8,   512});
inline constexpr Device mi210     = detail::make_device(detail::cdna,             {"gfx90a",  104, 1700, 1638,  8,   8,   512});
inline constexpr Device mi250x    = detail::make_device(detail::cdna,             {"gfx90a",  110, 1700, 1638,  8,   8,   512});  // one die
inline constexpr Device mi300a    = detail::make_device(detail::cdna3,            {"gfx942",  228, 2100, 5300,  4, 256,  1024});
inline constexpr Device mi300x    = detail::make_device(detail::cdna3,            {"gfx942",  304, 2100, 5300,  4, 256,  1024});
inline constexpr Device mi325x    = detail::make_device(detail::cdna3,            {"gfx942",  304, 2100, 6000,  4, 256,  1024, "mi325x"});
inline constexpr Device mi350x    = detail::make_device(detail::cdna4,            {"gfx950",  256, 2200, 8000,  4, 256,  2048, "mi350x"});
inline constexpr Device mi355x    = detail::make_device(detail::cdna4,            {"gfx950",  256, 2400, 8000,  4, 256,  2048});
inline constexpr Device rx6800    = detail::make_device(detail::rdna2,            {"gfx1030",  30, 2105,  512,  4, 128,     0});
inline constexpr Device rx7900xtx = detail::make_device(detail::rdna3,            {"gfx1100",  48, 2500,  960,  6,  96,   512});
inline constexpr Device rx9070xt  = detail::make_device(detail::rdna3,            {"gfx1201",  32, 2970,  640,  8,  64,  1024});
inline constexpr Device a100      = detail::make_device(detail::nvidia(164, 64),  {"sm_80",   108, 1410, 2039, 40,  40,  1024});
inline constexpr Device h100      = detail::make_device(detail::nvidia(228, 128), {"sm_90",   132, 1980, 3350, 50,  50,  2048});
inline constexpr Device h200      = detail::make_device(detail::nvidia(228, 128), {"sm_90",   132, 1980, 4800, 50,  50,  2048, "h200"});
inline constexpr Device l40s      = detail::make_device(detail::nvidia_rtx(24),   {"sm_89",   142, 2520,  864, 96,  96,   512});
inline constexpr Device b200      = detail::make_device(detail::nvidia(228, 128), {"sm_100",  148, 1965, 8000, 126, 126, 4096});
// clang-format on
inline constexpr Device host32 = detail::host_device(32);
inline constexpr Device host64 = detail::host_device(64);

}  // namespace devices

namespace detail {

struct Preset {
  std::string_view name;
  Device device;
};

JARNEVON_LOCAL inline constexpr Preset presets[] = {
    {"radeonvii", devices::radeonvii},
    {"mi100", devices::mi100},
    {"mi210", devices::mi210},
    {"mi250x", devices::mi250x},
    {"mi300a", devices::mi300a},
    {"mi300x", devices::mi300x},
    {"mi325x", devices::mi325x},
    {"mi350x", devices::mi350x},
    {"mi355x", devices::mi355x},
    {"rx6800", devices::rx6800},
    {"w6800", make_device(rdna2, {"gfx1030", 30, 2321, 512, 4, 128, 0})},
    {"rx7900xtx", devices::rx7900xtx},
    {"rx9070xt", devices::rx9070xt},
    {"a100", devices::a100},
    {"h100", devices::h100},
    {"h100nvl", make_device(devices::h100, {"sm_90", 132, 1785, 3900, 50, 50, 2048, "h100nvl"})},
    {"h200", devices::h200},
    {"gh200", make_device(devices::h100, {"sm_90", 132, 1980, 4000, 50, 50, 2048, "gh200"})},
    {"rtx3090", make_device(nvidia_rtx(16), {"sm_86", 82, 1695, 936, 6, 6, 256})},
    {"l40s", devices::l40s},
    {"l40", make_device(devices::l40s, {"sm_89", 142, 2490, 864, 96, 96, 256, "l40"})},
    {"rtx6000ada", make_device(devices::l40s, {"sm_89", 142, 2505, 960, 96, 96, 512, "rtx6000ada"})},
    {"b200", devices::b200},
    {"b300", make_device(devices::b200, {"sm_103", 148, 1965, 8000, 126, 126, 4096})},
    {"rtx5090", make_device(nvidia_rtx(24), {"sm_120", 170, 2407, 1792, 96, 96, 256})},
    {"host", devices::host64},
    {"host32", devices::host32},
    {"host64", devices::host64}};

/// Removes `prefix` and the positive number after it from the front of `text`; 0 if they are not there.
constexpr int take_count(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return 0;
  text.remove_prefix(prefix.size());
  int count = 0;
  for (; !text.empty() && is_digit(text.front()) && count < 10'000; text.remove_prefix(1)) {
    count = count * 10 + (text.front() - '0');
  }
  return count;
}

struct PciId {
  int id;
  std::string_view model;
};

/// The products that share an architecture and a number of compute units, with their virtual functions. The first
/// product of each kind has no model in its key.
JARNEVON_LOCAL inline constexpr PciId pci_ids[] = {
    {0x74a1, ""},        {0x74a9, ""},       {0x74b5, ""},     {0x74bd, ""},       // MI300X
    {0x74a5, "mi325x"},  {0x74b9, "mi325x"},                                       //
    {0x75a3, ""},        {0x75b3, ""},                                             // MI355X
    {0x75a0, "mi350x"},  {0x75b0, "mi350x"},                                       //
    {0x2321, "h100nvl"}, {0x2335, "h200"},   {0x233b, "h200"}, {0x2342, "gh200"},  //
    {0x2348, "gh200"},   {0x26b5, "l40"},    {0x26b9, ""},     {0x26b1, "rtx6000ada"}};

/// Whether `name` has words that spell `model`: "NVIDIA H100 NVL" has h100nvl, but "NVIDIA GH200" has no h200.
constexpr bool names_model(std::string_view name, std::string_view model) {
  auto const is_gap = [&](std::size_t at) { return at >= name.size() || name[at] == ' ' || name[at] == '-'; };
  for (std::size_t start = 0; start < name.size(); ++start) {
    if (start > 0 && !is_gap(start - 1)) continue;
    std::size_t at = start;
    std::size_t matched = 0;
    for (; at < name.size() && matched < model.size() && (is_gap(at) || to_lower(name[at]) == model[matched]); ++at) {
      matched += is_gap(at) ? 0 : 1;
    }
    if (matched == model.size() && is_gap(at)) return true;
  }
  return false;
}

/// The model in a GPU's key. AMD's names are often empty or generic, so the name counts only if the id is not known.
constexpr std::string_view model_of(int pci_id, std::string_view name) {
  for (auto const& [id, model] : pci_ids) {
    if (id == pci_id) return model;
  }
  for (auto const& product : pci_ids) {
    if (!product.model.empty() && names_model(name, product.model)) return product.model;
  }
  return "";
}

/// The preset for an architecture that has none: on NVIDIA, the latest that is not newer.
JARNEVON_COLD constexpr Device closest_family(Architecture architecture, int subgroup_size) {
  auto const version = [](Architecture const& of) {
    auto name = of.name();
    return take_count(name, "sm_");
  };
  if (version(architecture) == 0) return subgroup_size == 32 ? devices::rx7900xtx : devices::mi300x;
  Device closest = devices::a100;
  for (auto const& preset : presets) {
    int const own = version(preset.device.architecture);
    if (own > version(closest.architecture) && own <= version(architecture)) closest = preset.device;
  }
  return closest;
}

/// The nearest preset's traits, for what neither a runtime query nor a table's device key reveals.
JARNEVON_COLD constexpr Device device_like(Architecture architecture, int compute_units, int subgroup_size,
                                           std::string_view model = "") {
  Device nearest = closest_family(architecture, subgroup_size);
  int best = 0;
  for (auto const& [name, device] : presets) {
    bool const has_model = !device.model.name().empty();
    if (device.architecture != architecture || (has_model && device.model.name() != model)) continue;
    int const likeness = has_model ? 3 : device.compute_units == compute_units ? 2 : 1;
    if (likeness > best || (likeness == 1 && best == 1)) nearest = device;
    best = likeness > best ? likeness : best;
  }
  nearest.architecture = architecture;
  nearest.compute_units = compute_units;
  nearest.subgroup_size = subgroup_size;
  return nearest;
}

}  // namespace detail

/// The preset called `name` ("mi300x"), or the device that a table calls so ("gfx942-cu304-wave64", or with a
/// model, "gfx942-cu304-wave64-mi325x").
JARNEVON_NOINLINE constexpr std::optional<Device> find_device(std::string_view name) {
  for (auto const& preset : detail::presets) {
    if (detail::equal_ignoring_case(preset.name, name)) return preset.device;
  }
  std::size_t length = 0;
  while (length < name.size() && !name.substr(length).starts_with("-cu")) ++length;
  auto rest = name.substr(length);
  int const compute_units = detail::take_count(rest, "-cu");
  int const subgroup_size = detail::take_count(rest, "-wave");
  if (length == 0 || compute_units == 0 || (subgroup_size != 32 && subgroup_size != 64) ||
      (!rest.empty() && (rest.front() != '-' || rest.size() == 1)))
    return {};
  auto const model = rest.substr(rest.empty() ? 0 : 1);
  auto device = detail::device_like(name.substr(0, length), compute_units, subgroup_size, model);
  device.model = model;
  return device;
}

}  // namespace jarnevon
