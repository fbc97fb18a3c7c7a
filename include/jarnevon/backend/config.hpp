#pragma once

#include <jarnevon/core/detail/language.hpp>

// The compiler picks the backend: hipcc and `clang -x hip` get `hip`, nvcc gets `cuda`, and any other gets `host`.
#if defined(__HIP__)
#define JARNEVON_BACKEND hip
#define JARNEVON_GPU 1
#include <hip/hip_runtime.h>
#elif defined(__CUDACC__)
#define JARNEVON_BACKEND cuda
#define JARNEVON_GPU 1
#include <cuda_runtime.h>
#else
#define JARNEVON_BACKEND host
#define JARNEVON_GPU 0
#endif

#if JARNEVON_GPU
#define JARNEVON_DEVICE __device__ __forceinline__
#define JARNEVON_HOST_DEVICE __host__ __device__ __forceinline__
#define JARNEVON_UNROLL _Pragma("unroll")
#define JARNEVON_NO_UNROLL _Pragma("unroll 1")
#else
#define JARNEVON_DEVICE inline
#define JARNEVON_HOST_DEVICE inline
#define JARNEVON_UNROLL
#define JARNEVON_NO_UNROLL
#endif

namespace jarnevon {

namespace JARNEVON_BACKEND {}

/// The backend of this translation unit.
namespace backend = JARNEVON_BACKEND;

/// `detail::driver` is the part of it that only the library needs: raw memory, streams of its own, events, capture.
namespace detail {

#if JARNEVON_GPU
namespace gpu {}
namespace driver = gpu;
#else
namespace host {}
namespace driver = host;
#endif

}  // namespace detail

}  // namespace jarnevon
