#pragma once

#include <cstdint>

#include <jarnevon/core/lift.hpp>

namespace jarnevon {

/// For an operation that launches itself, as one with a `search_space` must: calls its
/// `static launch(Candidate<config>, Config const&, Arguments const&)` for the chosen configuration.
///
/// Without a candidate, it gives an error if `launch` returns `Status` or `hipError_t`, and otherwise aborts.
template <class Op, std::uint64_t Edition>
  requires requires(Decision<Op, Edition> const decision, typename Op::Arguments const arguments) {
    Op::launch(detail::CandidateAt<Op, 0>{}, decision.config(), arguments);
  }
auto launch(Decision<Op, Edition> const& decision, typename Op::Arguments const& arguments) {
  auto const visit = [&]<class C>(C candidate) {
    return Op::launch(candidate, decision.template config<typename C::Strategy>(), arguments);
  };
  if (decision) return dispatch(decision, visit);
  return detail::not_launched<decltype(dispatch(decision, visit))>(StatusCode::no_candidate,
                                                                   detail::choice_of(decision).reason);
}

}  // namespace jarnevon
