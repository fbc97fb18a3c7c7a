#pragma once

#include "kernel.hpp"
#include "operation.hpp"

inline void row_sum(jv::Decision<RowSum> const& decision, float const* matrix, float* sums, hipStream_t stream) {
  jv::dispatch(decision, [&]<class C>(C) {
    launch_row_sum<C::config.block_size, C::config.lanes, C::config.unroll>(matrix, sums, decision.workload().rows,
                                                                            decision.workload().columns, stream);
  });
}
