#pragma once

#include <cstdint>

#include <jarnevon/core/detail/text.hpp>

namespace jarnevon::detail {

/// Work on a `blocking` stream takes turns with the default stream's. An `independent` one may overlap it.
enum class StreamKind : std::uint8_t { blocking, independent };

/// An event that only orders streams is cheaper to record.
enum class EventKind : std::uint8_t { timing, ordering };

/// How a batch of launches is timed on a GPU.
enum class Timing : std::uint8_t {
  queue,  ///< The stream is held back until the whole batch is submitted, so the GPU never waits for the host.
  graph,  ///< The batch is captured, and runs as one graph.
  eager,  ///< Each launch runs as it is submitted, so the time includes the host's.
};

/// What tells one GPU of a machine from another.
struct DeviceIdentity {
  FixedText<256> name = {};
  FixedText<32> bus = {};  ///< Its PCI address, which is the same in every process.
};

}  // namespace jarnevon::detail
