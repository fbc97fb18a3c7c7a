#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <jarnevon/core/dispatch.hpp>

// Splits `dispatch` over translation units, each of which instantiates its own share of the kernels. A function
// template over `Part` calls `dispatch_part`, and is instantiated for one part in each unit; `with_part` picks the one
// to call. A part that is not built is a link error.
namespace jarnevon {

/// Every `Count`th candidate, from number `Index` on. Neighbours cost about the same to compile, so they are dealt out.
template <std::size_t Index, std::size_t Count>
struct Part {
  static_assert(Index < Count, "jarnevon: Part<Index, Count> needs Index < Count");
  static constexpr std::size_t index = Index;
  static constexpr std::size_t count = Count;
};

/// Calls `visit(Part<I, Count>{})` for the part that holds the chosen candidate, and returns its result. A decision
/// without a candidate goes to part 0.
template <std::size_t Count, class Op, std::uint64_t Edition, class Visitor>
JARNEVON_INLINE constexpr decltype(auto) with_part(Decision<Op, Edition> const& decision, Visitor&& visit) {
  return detail::with_index<Count>(
      decision
          ? detail::Numbering<Op>::place_of(static_cast<std::size_t>(detail::choice_of(decision).index)).kernel % Count
          : 0,
      [&](auto index) -> decltype(auto) { return visit(Part<decltype(index)::value, Count>{}); });
}

/// `dispatch`, but `visit` is instantiated only for the candidates of part `P`, which `with_part` must have picked.
template <class P, class Op, std::uint64_t Edition, class Visitor>
JARNEVON_INLINE constexpr decltype(auto) dispatch_part(Decision<Op, Edition> const& decision, Visitor&& visit) {
  constexpr auto candidates = detail::Catalog<Op>::kernels;
  static_assert(P::count <= candidates, "jarnevon: the operation has fewer candidates than parts");
  auto const& choice = detail::choice_of(decision);
  auto const place = detail::Numbering<Op>::place_of(static_cast<std::size_t>(choice.index));
  if (!decision || place.kernel % P::count != P::index) {
    char const* const reason = decision ? "its candidate belongs to another part" : choice.reason;
    if constexpr (std::is_same_v<decltype(visit(std::declval<detail::CandidateAt<Op, P::index>>())), Status>) {
      return Status{decision ? StatusCode::invalid_argument : StatusCode::no_candidate, reason};
    } else {
      detail::abort_dispatch(reason);
    }
  }
  return detail::with_index<(candidates - P::index - 1) / P::count + 1>(
      place.kernel / P::count, [&visit, setting = place.setting](auto step) -> decltype(auto) {
        return visit(detail::Numbering<Op>::template candidate<P::index + decltype(step)::value * P::count>(setting));
      });
}

}  // namespace jarnevon
