// Written with Jarnevon's own kernel vocabulary, so that it also runs on a CPU. A plain HIP kernel serves as well.
#pragma once

#include <jarnevon/backend/backend.hpp>

#include "scale.hpp"

template <int WorkgroupSize, int Items>
struct ScaleKernel {
  static constexpr int workgroup_size = WorkgroupSize;
  float* values;
  std::int64_t n;
  float factor;

  JARNEVON_DEVICE void operator()(jv::backend::Thread const& thread) const {
    for (int item = 0; item < Items; ++item) {
      auto const at = (thread.workgroup() * Items + item) * WorkgroupSize + thread.index();
      if (at < n) values[at] *= factor;
    }
  }
};

inline jv::Status scale(jv::Decision<Scale> const& decision, float* values, float factor, jv::backend::Stream stream) {
  auto const n = decision.workload().n;
  return jv::dispatch(decision, [&]<class C>(C) {
    constexpr int tile = C::config.workgroup_size * C::config.items;
    return jv::backend::launch(decision.device(), stream, (n + tile - 1) / tile,
                               ScaleKernel<C::config.workgroup_size, C::config.items>{values, n, factor});
  });
}
