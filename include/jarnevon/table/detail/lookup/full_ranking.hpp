#pragma once

#include <cstdint>
#include <vector>

#include <jarnevon/table/detail/lookup/lookup.hpp>

namespace jarnevon::detail {

/// A `Ranking` for the tools, which know the number of candidates only at run time.
struct FullRanking {
  std::vector<Ranked> ranked;
  std::vector<Refusal> refused;
};

inline FullRanking full_ranking(Lookup const& lookup, Query const& query) {
  auto const count = lookup.operation().candidates().size();
  FullRanking ranking{std::vector<Ranked>(count), std::vector<Refusal>(count)};
  std::vector<std::uint8_t> scratch(count);
  RankingSink sink{ranking.ranked, ranking.refused};
  lookup.rank(query, scratch, sink);
  ranking.ranked.resize(sink.ranked_count);
  ranking.refused.resize(sink.refused_count);
  return ranking;
}

/// By the scorers alone.
inline FullRanking full_ranking(OperationInfo const& operation, Query const& query) {
  return full_ranking(Lookup{operation, "", {}}, query);
}

/// The candidates that can serve a query, in the scorers' order.
inline std::vector<int> candidates_by_score(OperationInfo const& operation, Query const& query) {
  std::vector<int> indices;
  for (auto const& entry : full_ranking(operation, query).ranked) indices.push_back(operation.find(entry.id));
  return indices;
}

}  // namespace jarnevon::detail
