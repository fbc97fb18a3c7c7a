// The kernels behind a decision that is made in another source.
#include "kernel.hpp"
#include "operation.hpp"

void gemm(Matrices const& matrices, jv::Decision<Gemm> const& decision) {
  jv::dispatch(decision, [&]<class C>(C) {
    launch<C::config.m, C::config.n, C::config.k, C::config.rows, C::config.columns>(matrices);
  });
}
