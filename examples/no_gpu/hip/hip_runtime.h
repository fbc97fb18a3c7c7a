// The few HIP names that the examples use, for builds without HIP: on the CPU through the host backend, or with CUDA.
// It is not part of the library.
#pragma once

// NOLINTBEGIN(readability-identifier-naming)
#include <jarnevon/backend/backend.hpp>

using hipStream_t = jarnevon::backend::Stream;

#if defined(__CUDACC__)

#define hipSuccess cudaSuccess
#define hipMallocManaged cudaMallocManaged
#define hipFree cudaFree
#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)

#else

#include <cstdlib>

enum hipError_t { hipSuccess, hipErrorUnknown };

struct dim3 {
  explicit dim3(unsigned size) : x(size) {}
  unsigned x;
};

namespace no_gpu {

inline thread_local jarnevon::host::Thread const* running = nullptr;

/// The threads of a block take turns, and change over at barriers.
inline void barrier(int line) {
  auto const* const self = running;
  self->barrier(line);
  running = self;
}

template <class Body>
void run(dim3 grid, dim3 block, hipStream_t stream, Body const& body) {
  auto const invoke = [](std::byte const* bytes, jarnevon::host::Thread const& thread, std::byte*) {
    running = &thread;
    (*reinterpret_cast<Body const*>(bytes))();
  };
  if (!jarnevon::detail::host::submit_grid(stream, {grid.x, static_cast<int>(block.x), 64, 0}, invoke,
                                           std::as_bytes(std::span{&body, 1}))) {
    std::abort();
  }
}

}  // namespace no_gpu

#define __global__
#define __shared__ static thread_local  // One block runs at a time.
#define __syncthreads() no_gpu::barrier(__LINE__)
#define threadIdx dim3(no_gpu::running->index())
#define blockIdx dim3(static_cast<unsigned>(no_gpu::running->workgroup()))
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  no_gpu::run(grid, block, stream, [=] { kernel(__VA_ARGS__); })

template <class T>
hipError_t hipMallocManaged(T** memory, std::size_t bytes) {
  *memory = static_cast<T*>(std::malloc(bytes));
  return *memory != nullptr ? hipSuccess : hipErrorUnknown;
}

inline hipError_t hipFree(void* memory) {
  std::free(memory);
  return hipSuccess;
}

inline hipError_t hipDeviceSynchronize() { return jarnevon::host::synchronize({}) ? hipSuccess : hipErrorUnknown; }

#endif
// NOLINTEND(readability-identifier-naming)
