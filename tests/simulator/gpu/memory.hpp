#pragma once

#include <cstddef>

// Device memory. The host can touch it only while the simulated GPU runs, so a stray read by the program crashes.
namespace simulator::memory {

/// Null if the GPU's memory is used up. An address is never given out twice, so a use after freeing shows.
std::byte* allocate(std::size_t bytes);

/// False unless `start` came from `allocate`.
bool release(std::byte* start);

/// Lets kernels reach a piece of host memory, such as a pinned buffer.
void share(std::byte const* start, std::size_t bytes);
bool unshare(std::byte const* start);

bool is_on_device(std::byte const* address);

/// Whether the bytes lie within one live allocation or shared piece.
bool is_reachable(std::byte const* start, std::size_t bytes);

/// While one exists, device memory can be read and written.
class Access {
 public:
  Access();
  Access(Access const&) = delete;
  Access& operator=(Access const&) = delete;
  ~Access();
};

}  // namespace simulator::memory
