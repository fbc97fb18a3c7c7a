// The scorers alone: what the switch did.
#include "kernel.hpp"
#include "operation.hpp"

void gemm(Matrices const& matrices, jv::Device const& device) {
  jv::dispatch(jv::select<Gemm>({matrices.n}, device), [&]<class C>(C) {
    launch<C::config.m, C::config.n, C::config.k, C::config.rows, C::config.columns>(matrices);
  });
}
