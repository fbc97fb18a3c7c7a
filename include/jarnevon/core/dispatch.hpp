#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <jarnevon/core/decision.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon {

namespace detail {

// A real switch, unlike a table of function pointers, lets the compiler inline the cases and merge what they share.
#define JARNEVON_CASE(offset)                                                                                      \
  case (offset):                                                                                                   \
    if constexpr (First + (offset) < Count) return visit(std::integral_constant<std::size_t, First + (offset)>{}); \
    break;
#define JARNEVON_CASES_4(at) JARNEVON_CASE(at) JARNEVON_CASE((at) + 1) JARNEVON_CASE((at) + 2) JARNEVON_CASE((at) + 3)
#define JARNEVON_CASES_16(at) \
  JARNEVON_CASES_4(at) JARNEVON_CASES_4((at) + 4) JARNEVON_CASES_4((at) + 8) JARNEVON_CASES_4((at) + 12)

/// Calls `visit` with `index` as a compile-time constant. Requires `index < Count`.
template <std::size_t Count, std::size_t First = 0, class Visitor>
JARNEVON_INLINE constexpr decltype(auto) with_index(std::size_t index, Visitor const& visit) {
  switch (index - First) {
    JARNEVON_CASES_16(0)
    JARNEVON_CASES_16(16)
    JARNEVON_CASES_16(32)
    JARNEVON_CASES_16(48)
    default:
      if constexpr (First + 64 < Count) return with_index<Count, First + 64>(index, visit);
  }
  __builtin_unreachable();
}

#undef JARNEVON_CASES_16
#undef JARNEVON_CASES_4
#undef JARNEVON_CASE

[[noreturn]] inline void abort_dispatch(char const* reason) {
  abort_with("dispatch was given a decision without a candidate", reason);
}

}  // namespace detail

/// Calls `visit(Candidate<config>{})` for the chosen configuration, and returns its result.
///
/// Check the decision first. Without a candidate, a visitor that returns `Status` yields `no_candidate`; any other
/// has no way to report that nothing ran, so the program aborts with the reason.
template <class Op, std::uint64_t Edition, class Visitor>
JARNEVON_INLINE constexpr decltype(auto) dispatch(Decision<Op, Edition> const& decision, Visitor&& visit) {
  auto const& choice = detail::choice_of(decision);
  if (!decision) {
    if constexpr (std::is_same_v<decltype(visit(std::declval<detail::CandidateAt<Op, 0>>())), Status>) {
      return Status{StatusCode::no_candidate, choice.reason};
    } else {
      detail::abort_dispatch(choice.reason);
    }
  }
  auto const place = detail::Numbering<Op>::place_of(static_cast<std::size_t>(choice.index));
  // Not `always_inline`: GCC turns cases of constants into a table only if it has first simplified each on its own.
  return detail::with_index<detail::Catalog<Op>::kernels>(
      place.kernel, [&visit, setting = place.setting](auto kernel) -> decltype(auto) {
        return visit(detail::Numbering<Op>::template candidate<decltype(kernel)::value>(setting));
      });
}

}  // namespace jarnevon
