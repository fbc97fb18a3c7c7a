#pragma once

#include <cstddef>
#include <cstdio>
#include <cstring>
#include <functional>
#include <utility>

#include <jarnevon/backend/hip_on_cpu/detail/kernel.hpp>

// HIP's host functions, over the host backend's memory, streams and events. Their `void*` are HIP's.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
enum hipError_t {
  hipSuccess = 0,
  hipErrorInvalidValue = 1,
  hipErrorOutOfMemory = 2,
  hipErrorInvalidConfiguration = 9,
  hipErrorInvalidDevice = 101,
  hipErrorNotReady = 600,
  hipErrorLaunchOutOfResources = 701,
  hipErrorLaunchFailure = 719,
  hipErrorNotSupported = 801,
  hipErrorUnknown = 999,
};
enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault
};
enum {
  hipStreamDefault = 0,
  hipStreamNonBlocking = 1,
  hipEventDefault = 0,
  hipEventDisableTiming = 2,
  hipHostMallocDefault = 0
};

using hipStream_t = jarnevon::host::Stream;
using hipEvent_t = jarnevon::detail::host::Event*;

struct hipDeviceProp_t {
  char name[256] = "the CPU";
  char gcnArchName[256] = "host";
  int warpSize = jarnevon::host::device()->subgroup_size;
  int multiProcessorCount = jarnevon::devices::host64.compute_units;
  int maxThreadsPerBlock = jarnevon::detail::host::Workgroup::max_size;
  std::size_t sharedMemPerBlock = jarnevon::detail::max_dynamic_shared;
};

inline char const* hipGetErrorString(hipError_t error) {
  switch (error) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return jarnevon::detail::out_of_memory_text;
    case hipErrorInvalidConfiguration: return "invalid configuration argument";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorNotReady: return "device not ready";
    case hipErrorNotSupported: return "operation not supported";
    default: return "unspecified launch failure";
  }
}
inline char const* hipGetErrorName(hipError_t error) { return hipGetErrorString(error); }
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

namespace jarnevon::detail::host {

inline hipError_t error_of(Status status) {
  if (status) return hipSuccess;
  if (status.code == StatusCode::declined) return hipErrorInvalidConfiguration;
  return std::string_view{status.message} == out_of_memory_text ? hipErrorOutOfMemory : hipErrorLaunchFailure;
}

/// As in HIP, a failure is also kept for `hipGetLastError`.
inline hipError_t report(Status status) {
  if (!status) Scheduler::instance().last_error = status;
  return error_of(status);
}

inline hipError_t enqueue(Queue* stream, std::function<void()> const& work) {
  return report(Scheduler::instance().submit(stream, {[work] {
                                               work();
                                               return Status{};
                                             }}));
}

/// The arguments are copied now, as a launch copies them.
template <class Kernel, class... Arguments>
void launch_plain(Kernel kernel, dim3 grid, dim3 block, std::size_t shared_bytes, Queue* stream,
                  Arguments... arguments) {
  if (volume(grid) == 0 || volume(block) == 0 || volume(block) > Workgroup::max_size ||
      shared_bytes > max_dynamic_shared) {
    report(declined("the runtime refuses its grid, block or shared memory"));
    return;
  }
  enqueue(stream, [=, wave_size = plain_wave_size()] {
    run_plain_grid(grid, block, shared_bytes, wave_size, [&] { kernel(arguments...); });
  });
}

}  // namespace jarnevon::detail::host

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define hipLaunchKernelGGL(kernel, ...)                                                                             \
  ::jarnevon::detail::host::launch_plain([=](auto const&... jarnevon_arguments) { kernel(jarnevon_arguments...); }, \
                                         __VA_ARGS__)

inline hipError_t hipGetLastError() {
  return jarnevon::detail::host::error_of(jarnevon::detail::host::last_launch_status());
}
inline hipError_t hipPeekAtLastError() {
  return jarnevon::detail::host::error_of(jarnevon::detail::host::Scheduler::instance().last_error);
}

inline hipError_t hipSetDevice(int device) { return device == 0 ? hipSuccess : hipErrorInvalidDevice; }
inline hipError_t hipGetDevice(int* device) {
  *device = 0;
  return hipSuccess;
}
inline hipError_t hipGetDeviceCount(int* count) {
  *count = 1;
  return hipSuccess;
}
inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  *properties = {};
  return hipSetDevice(device);
}

inline hipError_t hipStreamSynchronize(hipStream_t stream) {
  return jarnevon::detail::host::report(jarnevon::host::synchronize(stream));
}
inline hipError_t hipDeviceSynchronize() { return hipStreamSynchronize(nullptr); }
inline hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }
inline hipError_t hipStreamCreate(hipStream_t* stream) {
  *stream = new jarnevon::detail::host::Queue;
  return hipSuccess;
}
inline hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) { return hipStreamCreate(stream); }
inline hipError_t hipStreamDestroy(hipStream_t stream) {
  auto const error = hipStreamSynchronize(stream);
  delete stream;
  return error;
}

inline hipError_t hipEventCreate(hipEvent_t* event) {
  *event = new jarnevon::detail::host::Event;
  return jarnevon::detail::host::report((*event)->create());
}
inline hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned /*flags*/) { return hipEventCreate(event); }
inline hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream = nullptr) {
  return jarnevon::detail::host::report(event->record(stream));
}
inline hipError_t hipEventQuery(hipEvent_t event) { return event->has_passed() ? hipSuccess : hipErrorNotReady; }
inline hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/ = 0) {
  return jarnevon::detail::host::report(event->hold_back(stream));
}
inline hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  double microseconds = 0;
  auto const status = stop->microseconds_since(*start, microseconds);
  *milliseconds = static_cast<float>(microseconds / 1000);
  return jarnevon::detail::host::report(status);
}
inline hipError_t hipEventSynchronize(hipEvent_t event) {
  float unused = 0;
  return hipEventElapsedTime(&unused, event, event);
}
inline hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

template <class T>
hipError_t hipMalloc(T** memory, std::size_t bytes, unsigned /*flags*/ = 0) {
  std::byte* allocated = nullptr;
  auto const status = jarnevon::detail::host::allocate(allocated, bytes);
  *memory = reinterpret_cast<T*>(allocated);
  return jarnevon::detail::host::report(status);
}
#define hipMallocManaged hipMalloc
#define hipHostMalloc hipMalloc
#define hipHostFree hipFree
inline hipError_t hipFree(void* memory) {
  jarnevon::detail::host::release(static_cast<std::byte*>(memory));
  return hipSuccess;
}

inline hipError_t hipMemcpyAsync(void* to, void const* from, std::size_t bytes, hipMemcpyKind /*kind*/,
                                 hipStream_t stream = nullptr) {
  return jarnevon::detail::host::enqueue(stream, [=] { std::memmove(to, from, bytes); });
}
inline hipError_t hipMemcpy(void* to, void const* from, std::size_t bytes, hipMemcpyKind /*kind*/) {
  return jarnevon::detail::host::report(
      jarnevon::detail::host::copy(static_cast<std::byte*>(to), {static_cast<std::byte const*>(from), bytes}));
}
template <class T>
hipError_t hipMemcpyToSymbol(T& symbol, void const* from, std::size_t bytes, std::size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpy(reinterpret_cast<std::byte*>(&symbol) + offset, from, bytes, kind);
}
inline hipError_t hipMemsetAsync(void* memory, int value, std::size_t bytes, hipStream_t stream = nullptr) {
  return jarnevon::detail::host::enqueue(stream, [=] { std::memset(memory, value, bytes); });
}
inline hipError_t hipMemset(void* memory, int value, std::size_t bytes) { return hipMemsetAsync(memory, value, bytes); }
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
