#pragma once

#include <cstddef>

#include <jarnevon/backend/config.hpp>

namespace jarnevon::detail {
inline constexpr std::size_t max_dynamic_shared = 64 << 10;

/// Not constexpr: g++ 12 calls the initialiser of a block-scope `extern thread_local` even if there is none.
template <class T>
T zero_at_run_time() {
  return T{};
}
}  // namespace jarnevon::detail

/// For kernels that declare `extern __shared__ type name[]`. On the CPU that array needs a definition: put this once in
/// the kernels' namespace. With a GPU compiler it does nothing.
#if JARNEVON_GPU
#define JARNEVON_EXTERN_SHARED(type, name) static_assert(true)
#else
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define JARNEVON_EXTERN_SHARED(type, name)                                                             \
  alignas(64) inline thread_local type name[::jarnevon::detail::max_dynamic_shared / sizeof(type)] = { \
      ::jarnevon::detail::zero_at_run_time<type>()}
#endif
