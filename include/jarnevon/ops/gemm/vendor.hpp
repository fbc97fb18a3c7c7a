#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/gemm/detail/operands.hpp>

// The CMake target jarnevon::blas defines one of these, if it finds the library.
#if defined(JARNEVON_CUBLAS)
#include <cublas_v2.h>
#elif defined(JARNEVON_ROCBLAS)
#include <rocblas/rocblas.h>
#endif

// Both candidates exist in every build, so that any build can check and explain a table from any device. They run on
// the caller's handle, with its workspace and modes, and leave it set to the call's stream. A handle has one
// scratch buffer, so streams that may run at once must not share it.
namespace jarnevon::detail {

constexpr Support blas_supports(GemmShape const& shape, bool linked) {
  if (!linked) return not_in_this_build;
  return supported_if(shape.blas, "the call brings no BLAS handle");
}

/// The device's limit, which no kernel of ours is predicted to reach: until a table says otherwise, trust the vendor.
constexpr std::int64_t blas_ns(GemmShape const& shape, Device const& device) {
  auto const rate = element_bytes(shape.type) == 2 ? std::max(device.matrix_fma_per_unit, device.fma_lanes_per_unit)
                                                   : device.fma_lanes_per_unit;
  auto const per_ns = std::max<std::int64_t>(std::int64_t{rate} * device.compute_units * device.clock_mhz / 1000, 1);
  auto const outputs = shape.m * shape.n * shape.batch;
  auto const elements = cost::times((shape.m + shape.n) * shape.batch, outputs > 0 ? shape.k : 0) + outputs;
  return cost::launch_ns + std::max(cost::times(outputs, shape.k) / per_ns,
                                    cost::transfer_ns(device, elements * element_bytes(shape.type)));
}

template <class T>
Status check_blas_call(bool has_handle, StoredMatrices<T> const& stored) {
  if (!has_handle) return {StatusCode::invalid_argument, "the call brings the other vendor's BLAS handle"};
  if (std::max({stored.a.ld, stored.b.ld, stored.c.ld}) <= std::numeric_limits<int>::max()) return {};
  return {StatusCode::invalid_argument, "the vendor's BLAS needs leading dimensions below 2^31"};
}

#if defined(JARNEVON_CUBLAS)
inline constexpr bool has_cublas = true;

inline Status status_of(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? Status{} : Status{StatusCode::backend_error, cublasGetStatusString(status)};
}

template <class T>
Status cublas_gemm(GemmArguments<T> const& call, backend::Stream stream) {
  StoredMatrices<T> const stored{call};
  JARNEVON_TRY(check_blas_call(call.cublas != nullptr, stored));
  // Setting the stream also drops a workspace that the caller gave the handle.
  backend::Stream current{};
  JARNEVON_TRY(status_of(cublasGetStream(call.cublas, &current)));
  if (current != stream) JARNEVON_TRY(status_of(cublasSetStream(call.cublas, stream)));
  constexpr auto type = scalar_of<T> == Scalar::bf16 ? CUDA_R_16BF
                        : sizeof(T) == 2             ? CUDA_R_16F
                        : sizeof(T) == 4             ? CUDA_R_32F
                                                     : CUDA_R_64F;
  return status_of(cublasGemmStridedBatchedEx(
      call.cublas, call.trans_a ? CUBLAS_OP_T : CUBLAS_OP_N, call.trans_b ? CUBLAS_OP_T : CUBLAS_OP_N,
      static_cast<int>(call.m), static_cast<int>(call.n), static_cast<int>(call.k), &call.alpha, stored.a.data, type,
      static_cast<int>(stored.a.ld), stored.a.stride, stored.b.data, type, static_cast<int>(stored.b.ld),
      stored.b.stride, &call.beta, stored.c.data, type, static_cast<int>(stored.c.ld), stored.c.stride,
      static_cast<int>(call.batch), sizeof(T) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}
#else
inline constexpr bool has_cublas = false;

template <class T>
Status cublas_gemm(GemmArguments<T> const& /*call*/, backend::Stream /*stream*/) {
  return {StatusCode::invalid_argument, "this build does not link cuBLAS"};
}
#endif

#if defined(JARNEVON_ROCBLAS)
inline constexpr bool has_rocblas = true;

inline Status status_of(rocblas_status status) {
  return status == rocblas_status_success ? Status{}
                                          : Status{StatusCode::backend_error, rocblas_status_to_string(status)};
}

template <class T>
Status rocblas_gemm(GemmArguments<T> const& call, backend::Stream stream) {
  StoredMatrices<T> const stored{call};
  JARNEVON_TRY(check_blas_call(call.rocblas != nullptr, stored));
  JARNEVON_TRY(status_of(rocblas_set_stream(call.rocblas, stream)));
  constexpr auto sum_type = sizeof(T) == 8 ? rocblas_datatype_f64_r : rocblas_datatype_f32_r;
  constexpr auto type = scalar_of<T> == Scalar::bf16 ? rocblas_datatype_bf16_r
                        : sizeof(T) == 2             ? rocblas_datatype_f16_r
                                                     : sum_type;
  auto const operation = [](bool trans) { return trans ? rocblas_operation_transpose : rocblas_operation_none; };
  return status_of(rocblas_gemm_strided_batched_ex(
      call.rocblas, operation(call.trans_a), operation(call.trans_b), static_cast<int>(call.m),
      static_cast<int>(call.n), static_cast<int>(call.k), &call.alpha, stored.a.data, type,
      static_cast<int>(stored.a.ld), stored.a.stride, stored.b.data, type, static_cast<int>(stored.b.ld),
      stored.b.stride, &call.beta, stored.c.data, type, static_cast<int>(stored.c.ld), stored.c.stride, stored.c.data,
      type, static_cast<int>(stored.c.ld), stored.c.stride, static_cast<int>(call.batch), sum_type,
      rocblas_gemm_algo_standard, 0, 0));
}
#else
inline constexpr bool has_rocblas = false;

template <class T>
Status rocblas_gemm(GemmArguments<T> const& /*call*/, backend::Stream /*stream*/) {
  return {StatusCode::invalid_argument, "this build does not link rocBLAS"};
}
#endif

}  // namespace jarnevon::detail

namespace jarnevon::matmul {

struct Cublas {
  static constexpr std::string_view name = "cublas";

  constexpr Support supports(GemmShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::nvidia) return unsupported("cuBLAS needs an NVIDIA GPU");
    return detail::blas_supports(shape, detail::has_cublas);
  }
  constexpr Determinism determinism(GemmShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr Score score(GemmShape const& shape, Device const& device) const {
    return predicted_ns(detail::blas_ns(shape, device), "cuBLAS is taken to be fastest until a table says otherwise");
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments) {
    return detail::cublas_gemm(arguments, call.stream);
  }
};

/// It offers no determinism, because a handle may allow atomics.
struct Rocblas {
  static constexpr std::string_view name = "rocblas";

  constexpr Support supports(GemmShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::amd) return unsupported("rocBLAS needs an AMD GPU");
    return detail::blas_supports(shape, detail::has_rocblas);
  }
  constexpr Score score(GemmShape const& shape, Device const& device) const {
    return predicted_ns(detail::blas_ns(shape, device), "rocBLAS is taken to be fastest until a table says otherwise");
  }

  template <class C, class T>
  static Status launch(detail::StrategyCall<GemmShape> const& call, GemmArguments<T> const& arguments) {
    return detail::rocblas_gemm(arguments, call.stream);
  }
};

}  // namespace jarnevon::matmul
