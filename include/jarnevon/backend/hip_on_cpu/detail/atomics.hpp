#pragma once

#include <type_traits>
#include <utility>

#include <jarnevon/core/detail/language.hpp>

// One thread runs at a time, and gives way only at a barrier or a shuffle, so plain accesses are atomic.
// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses)
#define JARNEVON_ATOMIC(name, updated)                       \
  template <class T>                                         \
  T name(T* address, std::type_identity_t<T> value) {        \
    [[maybe_unused]] T const old = *address;                 \
    return std::exchange(*address, static_cast<T>(updated)); \
  }
JARNEVON_ATOMIC(atomicAdd, old + value)
JARNEVON_ATOMIC(unsafeAtomicAdd, old + value)
JARNEVON_ATOMIC(atomicSub, old - value)
JARNEVON_ATOMIC(atomicExch, value)
JARNEVON_ATOMIC(atomicMin, value < old ? value : old)
JARNEVON_ATOMIC(atomicMax, old < value ? value : old)
JARNEVON_ATOMIC(atomicAnd, old& value)
JARNEVON_ATOMIC(atomicOr, old | value)
JARNEVON_ATOMIC(atomicXor, old ^ value)
JARNEVON_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
JARNEVON_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef JARNEVON_ATOMIC

template <class T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return std::exchange(*address, *address == expected ? value : *address);
}

inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
