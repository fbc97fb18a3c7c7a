#pragma once

#include <cstdint>

#include <jarnevon/runtime/detail/counters.hpp>
#include <jarnevon/runtime/detail/memo.hpp>

namespace jarnevon::detail {

/// One selector's calls, counted by memo entry. Entry 0 counts those that found the memo full.
struct CallCounts {
  CallCounts(OperationInfo const& counted, Memo const& entries, std::uint32_t sampling_period)
      : operation(counted), memo(entries), period(sampling_period) {}

  OperationInfo const& operation;
  Memo const& memo;
  std::uint32_t period;
  Counters calls{memo.capacity() + 1};
  ZeroedArray<std::uint64_t> taken{memo.capacity() + 1};

  /// `choice` is in the memo, or null.
  void count(Choice const* choice) const {
    if (period == 1 || is_sampled(period)) calls.add(memo.entry_of(choice), period);
  }

  /// It hands the choice back, so that a caller need save nothing across the call.
  JARNEVON_NOINLINE __attribute__((returns_nonnull)) Choice const* counted(Choice const& choice) const {
    count(&choice);
    return &choice;
  }

  /// The calls since the last `take`.
  std::uint64_t take(std::uint32_t entry) const {
    auto const total = calls.total(entry);
    return total - taken[entry].exchange(total);
  }
};

}  // namespace jarnevon::detail
