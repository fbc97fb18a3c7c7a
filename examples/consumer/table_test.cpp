// The checked-in rows were measured on the host backend. Selecting for a device does not need that device.
#include <cstdio>

#include <jarnevon/core/trace.hpp>

#include "scale.hpp"

int main() {
  auto const listed = choose({1000}, jv::devices::host64);
  auto const other = choose({1001}, jv::devices::host64);
  std::printf("%s\n%s", to_string(listed).c_str(), to_string(other).c_str());
  return listed.source() == jv::Source::measured && other.source() == jv::Source::heuristic ? 0 : 1;
}
