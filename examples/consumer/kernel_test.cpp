#include <cstdio>
#include <vector>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/trace.hpp>

#include "kernel.hpp"

int main() {
  auto const device = jv::backend::device(0);
  if (!device) {
    std::puts(device.error().c_str());
    return 77;
  }
  auto const values = *jv::backend::Buffer<float>::upload(std::vector<float>(1000, 2));
  auto const decision = choose({1000}, *device);
  std::puts(to_string(decision).c_str());
  return scale(decision, values.data(), 3, {}) && *values.download() == std::vector<float>(1000, 6) ? 0 : 1;
}
