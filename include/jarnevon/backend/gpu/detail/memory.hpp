#pragma once

#include <cstddef>
#include <span>

#include <jarnevon/backend/gpu/stream.hpp>

namespace jarnevon::detail::gpu {

/// Device memory, aligned to 256 bytes.
inline Status allocate(std::byte*& memory, std::size_t bytes) {
  return status_of(JARNEVON_API(Malloc)(&memory, bytes));
}

inline void release(std::byte* memory) { static_cast<void>(JARNEVON_API(Free)(memory)); }

/// Copies between host and device, in either direction, after all earlier work and before all later work.
inline Status copy(std::byte* to, std::span<std::byte const> from) {
  if (from.empty()) return {};
  // Alone, the copy is not ordered with non-blocking streams, and may return before pageable data has arrived.
  JARNEVON_TRY(status_of(JARNEVON_API(DeviceSynchronize)()));
  JARNEVON_TRY(status_of(JARNEVON_API(Memcpy)(to, from.data(), from.size(), JARNEVON_API(MemcpyDefault))));
  return status_of(JARNEVON_API(DeviceSynchronize)());
}

/// Copies within the device, in stream order.
inline Status copy_async(std::byte* to, std::span<std::byte const> from, backend::Stream stream) {
  if (from.empty()) return {};
  return status_of(JARNEVON_API(MemcpyAsync)(to, from.data(), from.size(), JARNEVON_API(MemcpyDeviceToDevice), stream));
}

inline Status fill_async(std::span<std::byte> memory, std::byte value, backend::Stream stream) {
  if (memory.empty()) return {};
  return status_of(JARNEVON_API(MemsetAsync)(memory.data(), static_cast<int>(value), memory.size(), stream));
}

}  // namespace jarnevon::detail::gpu
