// The kernels behind a decision that is made elsewhere, as in selector_alone.cpp.
#include "kernel.hpp"
#include "operation.hpp"

void gemm(Matrices const& matrices, jv::Decision<Gemm> const& decision) {
  jv::dispatch(decision, [&]<class C>(C) {
    launch<C::config.m, C::config.n, C::config.k, C::config.rows, C::config.columns>(matrices);
  });
}
