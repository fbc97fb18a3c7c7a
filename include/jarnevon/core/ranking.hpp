#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include <jarnevon/core/decision.hpp>

namespace jarnevon {

/// A candidate that can serve the call. Naming its id in `Requirements` gives a decision for it.
struct Ranked {
  std::string_view id = {};
  Source source = Source::heuristic;
  std::int64_t score = 0;
  std::string_view reason = {};
  std::size_t workspace_bytes = 0;
};

/// A candidate that cannot.
struct Refusal {
  std::string_view id = {};
  std::string_view reason = {};
};

namespace detail {

/// Where a ranking is written. Both spans have room for every candidate.
struct RankingSink {
  std::span<Ranked> ranked;
  std::span<Refusal> refused;
  std::size_t ranked_count = 0;
  std::size_t refused_count = 0;

  constexpr void add(OperationInfo const& operation, Choice const& choice) {
    ranked[ranked_count++] = {operation[choice.index].id, choice.source, choice.score, choice.reason,
                              choice.workspace_bytes};
  }
  constexpr void refuse(OperationInfo const& operation, int index, char const* reason) {
    refused[refused_count++] = {operation[index].id, reason};
  }

  /// The whole ranking of a call that names its candidate.
  constexpr void add_named(OperationInfo const& operation, Choice const& choice) {
    if (choice.index != no_candidate) add(operation, choice);
    if (choice.passed_over != no_candidate) refuse(operation, choice.passed_over, choice.passed_over_because);
  }
};

/// Appends the candidates that are not `excluded`, in the scorers' order.
constexpr void rank_by_score(OperationInfo const& operation, Query const& query, std::span<std::uint8_t const> excluded,
                             RankingSink& sink) {
  auto const first = sink.ranked_count;
  for (int index = 0; index < operation.size(); ++index) {
    if (!excluded.empty() && excluded[static_cast<std::size_t>(index)] != 0) continue;
    if (auto const fitness = operation.check(index, query); fitness.support) {
      auto const score = operation.score(index, query);
      sink.add(
          operation,
          {.index = index, .score = score.value, .workspace_bytes = fitness.workspace_bytes, .reason = score.reason});
    } else {
      sink.refuse(operation, index, fitness.support.refusal);
    }
  }
  auto* const last = sink.ranked.data() + sink.ranked_count;
  // A heap sort, which is much less to compile than std::sort.
  std::partial_sort(sink.ranked.data() + first, last, last, [](Ranked const& left, Ranked const& right) {
    return left.score != right.score ? left.score > right.score : left.id < right.id;
  });
}

}  // namespace detail

/// The best candidates for a call, best first, and every candidate that was refused.
template <std::size_t Capacity>
class Ranking {
 public:
  /// For the library: `fill` writes the whole ranking, of which the best `limit` are kept.
  template <class Fill>
  constexpr Ranking(std::size_t limit, Fill const& fill) {
    detail::RankingSink sink{ranked_, refused_};
    fill(sink);
    ranked_count_ = std::min(limit, sink.ranked_count);
    refused_count_ = sink.refused_count;
  }

  constexpr std::size_t size() const { return ranked_count_; }
  constexpr Ranked const& operator[](std::size_t place) const { return ranked_[place]; }
  constexpr Ranked const* begin() const { return ranked_.data(); }
  constexpr Ranked const* end() const { return ranked_.data() + ranked_count_; }
  constexpr std::span<Refusal const> refusals() const& { return {refused_.data(), refused_count_}; }
  void refusals() const&& = delete;  // The span would outlive the ranking.

 private:
  std::array<Ranked, Capacity> ranked_ = {};
  std::array<Refusal, Capacity> refused_ = {};
  std::size_t ranked_count_ = 0;
  std::size_t refused_count_ = 0;
};

inline constexpr std::size_t all_candidates = static_cast<std::size_t>(-1);

}  // namespace jarnevon
