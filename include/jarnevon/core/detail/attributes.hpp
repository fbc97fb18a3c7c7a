#pragma once

#include <jarnevon/core/detail/language.hpp>

/// Keeps a symbol inside its shared object. Without it the dynamic linker merges the statics of two libraries that
/// use one operation name, even under RTLD_LOCAL, and the second library gets the first one's candidates.
#define JARNEVON_LOCAL __attribute__((visibility("hidden")))

#define JARNEVON_NOINLINE __attribute__((noinline))
#define JARNEVON_INLINE __attribute__((always_inline)) inline
#define JARNEVON_INLINE_LAMBDA __attribute__((always_inline))

/// For a function that runs once, or only to report. The compiler keeps it small, which takes less time. GCC does
/// the same to a function that always calls it, so no call of a user may lead straight to one.
#if defined(__clang__)
#define JARNEVON_COLD __attribute__((cold, minsize))
#else
#define JARNEVON_COLD __attribute__((cold))
#endif
