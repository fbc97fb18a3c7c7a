#pragma once

#include <jarnevon/core/decision.hpp>
#include <jarnevon/core/ranking.hpp>

namespace jarnevon {

/// The scorers' choice: a pure function that asks each candidate once. `Selector` adds tables and the environment.
template <class Op>
JARNEVON_LOCAL constexpr auto select(detail::WorkloadOf<Op> const& workload, Device const& device,
                                     Requirements const& requirements = {}) {
  auto const& operation = detail::operation_info<Op>;
  auto const words = detail::encode(workload);
  detail::Query const query{words, device, requirements};
  auto const choice =
      requirements.candidate.empty() ? operation.scorer.best(query, {}) : choose_named(operation, query);
  return Decision<Op>{choice, workload, device, requirements};
}

/// The scorers' best `limit` candidates, and each refusal with its reason.
template <class Op>
JARNEVON_LOCAL constexpr auto rank(detail::WorkloadOf<Op> const& workload, Device const& device,
                                   std::size_t limit = all_candidates, Requirements const& requirements = {}) {
  auto const words = detail::encode(workload);
  detail::Query const query{words, device, requirements};
  return Ranking<detail::Catalog<Op>::count>{limit, [&](detail::RankingSink& sink) {
                                               if (requirements.candidate.empty()) {
                                                 rank_by_score(detail::operation_info<Op>, query, {}, sink);
                                               } else {
                                                 sink.add_named(detail::operation_info<Op>,
                                                                choose_named(detail::operation_info<Op>, query));
                                               }
                                             }};
}

}  // namespace jarnevon
