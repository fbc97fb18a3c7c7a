#pragma once

#include <jarnevon/core/device.hpp>
#include <jarnevon/io/error.hpp>

namespace jarnevon::builtin {

constexpr double max_problem_bytes(bool on_host) { return on_host ? 0x1p30 : 0x1p34; }

/// Inputs and references are made in host memory, and the host backend runs kernels slowly. Refusing a huge problem at
/// once is kinder than swapping.
inline void check_problem_size(double bytes, Device const& device) {
  bool const on_host = device.vendor == Vendor::host;
  if (bytes <= max_problem_bytes(on_host)) return;
  throw InputError{on_host ? "the problem's buffers exceed 1 GiB, the limit on the host backend"
                           : "the problem's buffers exceed the limit of 16 GiB"};
}

}  // namespace jarnevon::builtin
