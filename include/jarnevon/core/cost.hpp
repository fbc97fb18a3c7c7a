#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/device.hpp>

/// Building blocks for scorers. All use integers, so compile time and run time agree under any floating-point flags.
namespace jarnevon::cost {

/// Products stop growing here, which leaves room to add a few hundred of them.
inline constexpr std::int64_t saturated = std::int64_t{1} << 54;

/// Typical of current GPUs: the gap between dependent kernels, and one trip to device memory.
inline constexpr std::int64_t launch_ns = 4000;
inline constexpr std::int64_t memory_latency_ns = 500;

constexpr std::int64_t ceil_div(std::int64_t count, std::int64_t divisor) {
  return count / divisor + (count % divisor > 0 ? 1 : 0);
}

constexpr std::int64_t round_up(std::int64_t count, std::int64_t step) { return ceil_div(count, step) * step; }

/// `left * right` for counts that are not negative, or `saturated` if that is less.
constexpr std::int64_t times(std::int64_t left, std::int64_t right) {
  if ((left | right) < (std::int64_t{1} << 31)) return std::min(left * right, saturated);
  return right != 0 && left > saturated / right ? saturated : left * right;
}

/// What one workgroup holds while it is resident.
struct Resources {
  int workgroup_size = 256;
  int registers = 32;  ///< For each thread.
  int lds_bytes = 0;
};

/// Workgroups that one compute unit holds at once; 0 if the kernel cannot run.
constexpr int occupancy(Device const& device, Resources const& kernel) {
  if (kernel.workgroup_size < 1 || kernel.workgroup_size > device.max_workgroup_size ||
      kernel.registers > device.max_registers_per_thread || kernel.lds_bytes > device.lds_per_workgroup) {
    return 0;
  }
  int const registers =
      (std::max(kernel.registers, 1) + device.register_step - 1) / device.register_step * device.register_step;
  int const slots = device.simds_per_unit * std::min(device.subgroups_per_simd, device.registers_per_lane / registers);
  int const subgroups = (kernel.workgroup_size + device.subgroup_size - 1) / device.subgroup_size;
  int const by_lds = device.lds_per_unit / std::max(kernel.lds_bytes + device.lds_reserved, 1);
  return std::min({slots / subgroups, by_lds, device.max_workgroups_per_unit});
}

/// Workgroups that the whole device holds at once; at least 1.
constexpr std::int64_t resident_workgroups(Device const& device, Resources const& kernel) {
  return std::max<std::int64_t>(std::int64_t{device.compute_units} * occupancy(device, kernel), 1);
}

/// The lanes for which a compute unit issues an instruction in a cycle. AMD's recent GPUs reach twice that in
/// multiply-adds only, by packing or pairing them.
constexpr int issue_lanes(Device const& device) {
  return device.vendor == Vendor::amd ? std::min(device.fma_lanes_per_unit, device.subgroup_size == 64 ? 64 : 128)
                                      : device.fma_lanes_per_unit;
}

/// How many times the device fills before `workgroups` are done.
constexpr std::int64_t waves(std::int64_t workgroups, std::int64_t resident) { return ceil_div(workgroups, resident); }

/// Places that stand empty during the last wave.
constexpr std::int64_t tail(std::int64_t workgroups, std::int64_t resident) {
  return (resident - workgroups % resident) % resident;
}

/// Bytes that cross the memory bus for `accesses` separate reads of `bytes_each` contiguous bytes.
constexpr std::int64_t bytes_moved(std::int64_t accesses, std::int64_t bytes_each) {
  constexpr std::int64_t sector = 32;
  return times(accesses, round_up(std::min(bytes_each, saturated), sector));
}

/// Time to move `bytes` at the paper bandwidth.
constexpr std::int64_t transfer_ns(Device const& device, std::int64_t bytes) {
  return ceil_div(bytes, device.bandwidth_gb_s);
}

/// A memory-bound kernel, as `estimate_ns` sees it.
struct Kernel {
  Resources resources = {};
  std::int64_t workgroups = 1;
  std::int64_t bytes = 0;       ///< Moved by the whole launch.
  std::int64_t typical_ns = 0;  ///< The chain of dependent steps in a typical workgroup.
  std::int64_t slowest_ns = 0;  ///< The same for the slowest one, if it differs.
};

/// A launch, then bandwidth or successive waves (whichever binds), then the wait for the slowest workgroup.
constexpr std::int64_t estimate_ns(Device const& device, Kernel const& kernel) {
  auto const resident = resident_workgroups(device, kernel.resources);
  auto const earlier_waves = std::max<std::int64_t>(waves(kernel.workgroups, resident) - 1, 0);
  auto const steady = std::max(transfer_ns(device, kernel.bytes), times(earlier_waves, kernel.typical_ns));
  return launch_ns + steady + std::max(kernel.typical_ns, kernel.slowest_ns);
}

}  // namespace jarnevon::cost
