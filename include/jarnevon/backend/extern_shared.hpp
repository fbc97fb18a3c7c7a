#pragma once

#include <cstddef>

#include <jarnevon/backend/config.hpp>

namespace jarnevon::detail {
inline constexpr std::size_t max_dynamic_shared = 64 << 10;
}

/// For kernels that declare `extern __shared__ type name[]`. On the CPU that array needs a definition: put this once in
/// the kernels' namespace. With a GPU compiler it does nothing.
#if JARNEVON_GPU
#define JARNEVON_EXTERN_SHARED(type, name) static_assert(true)
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define JARNEVON_EXTERN_SHARED(type, name) \
  __attribute__((weak, aligned(64))) thread_local type name[::jarnevon::detail::max_dynamic_shared / sizeof(type)]
#endif
