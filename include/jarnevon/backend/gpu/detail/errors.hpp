#pragma once

#include <jarnevon/core/detail/numbers.hpp>
#include <string>

#include <jarnevon/backend/detail/launch_errors.hpp>
#include <jarnevon/backend/gpu/detail/api.hpp>
#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/core/detail/lasting_text.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon::detail::gpu {

/// Whether a call that succeeds erases the last error.
#if defined(__HIP__) && HIP_VERSION_MAJOR < 7
inline constexpr bool erases_errors = true;
#else
inline constexpr bool erases_errors = false;
#endif

/// The number of this thread's last error, which stays.
inline int last_error() { return static_cast<int>(JARNEVON_API(PeekAtLastError)()); }

inline void clear_error() { static_cast<void>(JARNEVON_API(GetLastError)()); }

/// Whether error 719 means that a kernel has failed. HIP gives that number for a block over the launch bounds too, but
/// after a fault every call fails.
inline bool has_faulted() {
#if defined(__HIP__)
  int index = 0;
  // Where a call would erase the error, a fault aborts the process instead.
  return !erases_errors && hipGetDevice(&index) != hipSuccess;
#else
  return true;
#endif
}

/// Names the flag that builds for every GPU of this machine.
JARNEVON_COLD inline FixedText<256> describe_missing_code() {
  std::string targets;
  Properties gpu{};
  int count = 0;
  if (JARNEVON_API(GetDeviceCount)(&count) != JARNEVON_API(Success)) count = 0;
  for (int index = 0; index < count; ++index) {
    if (JARNEVON_API(GetDeviceProperties)(&gpu, index) != JARNEVON_API(Success)) continue;
    if (targets.find(target_of(gpu)) == std::string::npos)
      targets += concat(targets.empty() ? "" : ";", target_of(gpu));
  }
  if (targets.find(';') != std::string::npos) targets = concat("'", targets, "'");
  return FixedText<256>{} << missing_code_text << "; build it again with " << flag_to_build(targets);
}

/// CUDA calls a driver that is not installed too old, and gives its version as 0.
inline bool means_no_gpu(JARNEVON_API(Error_t) error) {
#if !defined(__HIP__)
  int version = 0;
  if (error == cudaErrorInsufficientDriver) return cudaDriverGetVersion(&version) == cudaSuccess && version == 0;
#endif
  return error == JARNEVON_API(ErrorNoDevice);
}

JARNEVON_LOCAL JARNEVON_NOINLINE JARNEVON_COLD inline Status status_of_error(int number) {
  auto const error = static_cast<JARNEVON_API(Error_t)>(number);
  if (means_no_gpu(error)) return {StatusCode::no_device, no_gpu_text};
  if (number == runtime_error::out_of_memory) return {StatusCode::backend_error, out_of_memory_text};
  // Current HIP runtimes report missing code at the launch, as an invalid function.
  if (error == no_code_error || error == JARNEVON_API(ErrorInvalidDeviceFunction)) {
    static auto const message = describe_missing_code();
    return {StatusCode::backend_error, message.characters};
  }
  return {StatusCode::backend_error, lasting(concat(JARNEVON_API(GetErrorString)(error), " (", std::to_string(number),
                                                    ", ", JARNEVON_API(GetErrorName)(error), ")"))};
}

/// For what a call of ours has returned. The caller hears of a failure by the result, so none is left behind.
inline Status status_of(JARNEVON_API(Error_t) error) {
  if (error == JARNEVON_API(Success)) return {};
  clear_error();
  return status_of_error(static_cast<int>(error));
}

/// An error that the application has left behind. It stays.
inline Status pending_error() {
  int const error = last_error();
  return error == 0 || error == runtime_error::not_ready ? Status{} : status_of_error(error);
}

}  // namespace jarnevon::detail::gpu
