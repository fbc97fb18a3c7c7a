#pragma once

#include <cstdint>

namespace jarnevon::detail {

/// Work on a `blocking` stream takes turns with the default stream's. An `independent` one may overlap it.
enum class StreamKind : std::uint8_t { blocking, independent };

/// An event that only orders streams is cheaper to record.
enum class EventKind : std::uint8_t { timing, ordering };

}  // namespace jarnevon::detail
