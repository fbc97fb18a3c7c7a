#pragma once

#include <jarnevon/ops/gemm/gemm.hpp>

// With these, a test or benchmark that links jarnevon_builtin calls `gemm` without compiling its kernels again.
namespace jarnevon {

extern template Status gemm(Decision<Gemm> const&, GemmArguments<Half> const&, Workspace, backend::Stream);
extern template Status gemm(Decision<Gemm> const&, GemmArguments<BFloat16> const&, Workspace, backend::Stream);
extern template Status gemm(Decision<Gemm> const&, GemmArguments<float> const&, Workspace, backend::Stream);
extern template Status gemm(Decision<Gemm> const&, GemmArguments<double> const&, Workspace, backend::Stream);

}  // namespace jarnevon
