// The whole of Jarnevon's run time: tables, classes, the memo, logging and recording.
#include <jarnevon/jarnevon.hpp>

#include "kernel.hpp"
#include "operation.hpp"

void gemm(Matrices const& matrices, jv::Device const& device) {
  static jv::Selector<Gemm> const selector{device};
  jv::dispatch(selector.select({matrices.n}), [&]<class C>(C) {
    launch<C::config.m, C::config.n, C::config.k, C::config.rows, C::config.columns>(matrices);
  });
}
