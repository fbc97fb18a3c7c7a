#pragma once

#include <jarnevon/backend/backend.hpp>

namespace jarnevon::detail {

/// Prefix sums across a workgroup. A barrier must precede another use.
template <int Size>
struct WorkgroupScan {
  unsigned subgroup_totals[Size / 32];

  struct Sums {
    unsigned before;  ///< Of the threads with a lower index.
    unsigned total;
  };

  JARNEVON_DEVICE Sums operator()(backend::Thread const& thread, unsigned value) {
    int const width = thread.subgroup_size();
    unsigned running = value;
    JARNEVON_UNROLL
    for (int distance = 1; distance < width; distance *= 2) {
      unsigned const lower = thread.shuffle_up(running, distance);
      if (thread.lane() >= distance) running += lower;
    }
    if (thread.lane() == width - 1) subgroup_totals[thread.subgroup()] = running;
    thread.barrier();
    Sums sums{running - value, 0};
    JARNEVON_UNROLL
    for (int subgroup = 0; subgroup < Size / width; ++subgroup) {
      if (subgroup < thread.subgroup()) sums.before += subgroup_totals[subgroup];
      sums.total += subgroup_totals[subgroup];
    }
    return sums;
  }
};

}  // namespace jarnevon::detail
