#pragma once

#include <iosfwd>
#include <string>

#include <jarnevon/core/decision.hpp>
#include <jarnevon/core/detail/definitions.hpp>

namespace jarnevon {

namespace detail {
JARNEVON_LOCAL std::string trace(OperationInfo const& operation, Query const& query, Choice const& choice);
}  // namespace detail

/// The decision's trace: operation, strategy and reason, then one detail a line. An error lists each candidate's
/// refusal.
template <class Op, std::uint64_t Edition>
std::string to_string(Decision<Op, Edition> const& decision) {
  auto const words = detail::encode(decision.workload());
  return detail::trace(detail::operation_info<Op>, {words, decision.device(), decision.requirements()},
                       detail::choice_of(decision));
}

template <class Traits, class Op, std::uint64_t Edition>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             Decision<Op, Edition> const& decision) {
  return stream << to_string(decision);
}

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/core/detail/trace_text.hpp>
#endif
