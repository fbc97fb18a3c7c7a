#pragma once

#include <jarnevon/core/device.hpp>
#include <jarnevon/tune/error.hpp>

namespace jarnevon::builtin {

/// Inputs and references are made in host memory, and the host backend runs kernels slowly. Refusing a huge problem at
/// once is kinder than swapping.
inline void check_problem_size(double bytes, Device const& device) {
  bool const on_host = device.vendor == Vendor::host;
  if (bytes <= (on_host ? 0x1p30 : 0x1p34)) return;
  throw InputError{on_host ? "the problem's buffers exceed 1 GiB, the limit on the host backend"
                           : "the problem's buffers exceed the limit of 16 GiB"};
}

}  // namespace jarnevon::builtin
