#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/text.hpp>

namespace jarnevon::detail {

/// The PCI device id of the GPU at an address such as "0000:C1:00.0", or 0 if Linux does not tell. The runtimes' own
/// `pciDeviceID` is only a part of that address.
JARNEVON_COLD inline int pci_id_at(std::string_view address, std::string folder = "/sys/bus/pci/devices") {
  folder += '/';
  for (char const character : address) folder += to_lower(character);
  unsigned id = 0;
  if (auto* const file = std::fopen((folder + "/device").c_str(), "re")) {
    if (std::fscanf(file, "%x", &id) != 1) id = 0;  // NOLINT(bugprone-unchecked-string-to-number-conversion)
    std::fclose(file);
  }
  return static_cast<int>(id);
}

}  // namespace jarnevon::detail
