#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <jarnevon/core/ranking.hpp>
#include <jarnevon/table/detail/lookup/bound_tables.hpp>
#include <jarnevon/table/detail/lookup/nearest_winner.hpp>

namespace jarnevon::detail {

/// Where a candidate stands during one look-up. The scorers see only those that are `open`.
struct CandidateState {
  static constexpr std::uint8_t open = 0;
  static constexpr std::uint8_t closed = 1;     ///< It is excluded, or has had its turn.
  static constexpr std::uint8_t held_back = 2;  ///< It was wrong somewhere, so it goes last unless a row saw it right.
};

inline constexpr char const* banned_reason = "it is banned";
inline constexpr char const* wrong_reason = "it gave wrong results on other workloads";

/// One call's way down the tiers. `best` stops at the first usable candidate, and `rank` lists them all.
class Tiers {
 public:
  /// `states` holds a `CandidateState` for each candidate, and is used up.
  JARNEVON_INLINE constexpr Tiers(OperationInfo const& operation, BoundTables const& tables, Query const& query,
                                  Scratch states)
      : operation_(operation),
        tables_(tables),
        query_(query),
        states_(states),
        key_(tables.key_of(query.words, rounded_)) {}

  /// The order of the tiers.
  JARNEVON_INLINE constexpr Choice best(bool any_held_back) {
    Choice choice;
    auto const take = [&](Choice const& offer, bool seen_right) JARNEVON_INLINE_LAMBDA {
      choice = offer;
      return is_usable(choice, seen_right);
    };

    // 1. The rows that were measured for this workload.
    // 2. The classes that were fitted to the rows of other workloads.
    // 3. On request, the rows and classes of other devices.
    tables_.offer(query_, key_, take);
    // 4. In an imported table of winners, the nearest one.
    if (choice.index == no_candidate && operation_.imported) choice = nearest_usable_winner();

    if (choice.index == no_candidate) {
      // 5. The scorers.
      bool const any_untried = tables_.tried_names().restricts() && close_untried(nullptr);
      choice = operation_.best(query_, states_);
      if (choice.index == no_candidate && any_untried)
        choice.reason = "no candidate that can run this call has run with its names";
      // 6. The candidates that gave wrong results on other workloads.
      if (any_held_back) choice = or_held_back(choice);
    } else if (!tables_.ever_left_out().empty() || tables_.has_untimed()) {
      // A table cannot overrule a candidate that it never raced.
      if (auto const rival = left_out_rival_of(choice); rival.index != no_candidate) choice = rival;
    }
    choice.passed_over = first_passed_over_.passed_over;
    choice.passed_over_because = first_passed_over_.passed_over_because;
    choice.invalidated = first_passed_over_.invalidated;
    return choice;
  }

  /// The same order, in full.
  JARNEVON_COLD constexpr void rank(RankingSink& sink) {
    bool is_first = true;
    auto const list = [&](Choice offer, bool seen_right) {
      if (offer.index < 0 || !has_turn(offer, seen_right)) return false;
      if (char const* const objection = examine(offer)) {
        sink.refuse(operation_, offer.index, objection);
        return false;
      }
      if (std::exchange(is_first, false)) list_left_out_rivals_of(offer, sink);
      sink.add(operation_, offer);
      return false;
    };
    tables_.offer(query_, key_, list);
    for (int listed = 0; operation_.imported && listed < listed_neighbours; ++listed) {
      auto const offer = nearest_usable_winner();
      if (offer.index == no_candidate) break;
      list(offer, false);
    }
    if (tables_.tried_names().restricts()) close_untried(&sink);
    rank_by_score(operation_, query_, states_, sink);

    auto const trusted = sink.ranked_count;
    open_only_held_back();
    rank_by_score(operation_, query_, states_, sink);
    for (auto at = trusted; at < sink.ranked_count; ++at) sink.ranked[at].reason = wrong_reason;
  }

 private:
  constexpr std::uint8_t& state(int index) const { return states_[static_cast<std::size_t>(index)]; }

  /// Each costs a pass over the rows, so `rank` leaves the others to the overall order.
  static constexpr int listed_neighbours = 32;

  JARNEVON_NOINLINE constexpr Choice nearest_usable_winner() const {
    return nearest_winner(operation_.fields, tables_.groups(), key_, [&](int index) {
      return state(index) == CandidateState::open && !is_untried(index, Source::heuristic) &&
             operation_.check(index, query_).support;
    });
  }

  /// A failure has its turn even if the candidate is held back, so that the row closes it.
  constexpr bool has_turn(Choice const& offer, bool seen_right) const {
    return state(offer.index) == CandidateState::open ||
           (state(offer.index) == CandidateState::held_back && (seen_right || offer.passed_over_because != nullptr));
  }

  constexpr bool is_untried(int index, Source source) const {
    return tables_.tried_names().restricts() && !tables_.tried_names().allows(index, query_, source);
  }

  /// Keeps the candidates that have not run with the call's names from the scorers. Returns whether there were any.
  JARNEVON_NOINLINE constexpr bool close_untried(RankingSink* sink) const {
    bool any = false;
    for (int index = 0; index < operation_.size(); ++index) {
      if (state(index) == CandidateState::closed || !is_untried(index, Source::heuristic)) continue;
      state(index) = CandidateState::closed;
      if (sink != nullptr) sink->refuse(operation_, index, untried_reason);
      any = true;
    }
    return any;
  }

  /// Completes an offer, and returns why it cannot serve; null if it can. Its candidate is closed either way.
  constexpr char const* examine(Choice& offer) const {
    state(offer.index) = CandidateState::closed;
    if (offer.passed_over_because != nullptr) return offer.passed_over_because;
    if (offer.source != Source::measured && is_untried(offer.index, offer.source)) return untried_reason;
    auto const fitness = operation_.check(offer.index, query_);
    offer.workspace_bytes = fitness.workspace_bytes;
    return fitness.support.refusal;
  }

  /// Completes an offer that can serve. Any other is passed over, and loses its candidate.
  constexpr bool is_usable(Choice& offer, bool seen_right) {
    char const* const objection = offer.index < 0                                   ? why_unbound(offer.index)
                                  : has_turn(offer, seen_right)                     ? examine(offer)
                                  : state(offer.index) == CandidateState::held_back ? wrong_reason
                                                                                    : banned_reason;
    if (objection == nullptr) return true;
    pass_over(std::max(offer.index, no_candidate), objection);
    first_passed_over_.invalidated |= is_invalid(offer.index) && offer.source == Source::measured;
    offer.index = no_candidate;
    return false;
  }

  /// A decision names the first candidate that was passed over.
  constexpr void pass_over(int index, char const* because) {
    if (first_passed_over_.passed_over_because != nullptr) return;
    first_passed_over_.passed_over = index;
    first_passed_over_.passed_over_because = because;
  }

  constexpr void open_only_held_back() const {
    for (auto& state : states_)
      state = state == CandidateState::held_back ? CandidateState::open : CandidateState::closed;
  }

  constexpr Choice or_held_back(Choice const& trusted) {
    open_only_held_back();
    auto suspect = operation_.best(query_, states_);
    if (suspect.index == no_candidate) return trusted;
    if (trusted.index == no_candidate) {
      suspect.reason = "nothing else can run this call, but it gave wrong results on other workloads";
      if (first_passed_over_.passed_over == suspect.index) first_passed_over_ = {};
      return suspect;
    }
    if (scores_before(suspect, trusted)) pass_over(suspect.index, wrong_reason);
    return trusted;
  }

  constexpr bool scores_before(Choice const& one, Choice const& other) const {
    return one.score != other.score ? one.score > other.score : operation_[one.index].id < operation_[other.index].id;
  }

  /// The candidate that the scorers like best among those that the tuner left out, if they prefer it to `winner`.
  /// Against the classes, their very choice counts too if it was never timed.
  constexpr Choice left_out_rival_of(Choice const& winner) const {
    Choice rival{.score = operation_.score(winner.index, query_).value,
                 .reason = "the tuner had to leave it out, and the scorer prefers it to the table's winner"};
    if (winner.source == Source::classes && tables_.has_untimed()) {
      auto own = operation_.best(query_, states_);
      own.reason = "the scorer picks it, and it was never timed, so the classes cannot judge it";
      if (own.index != no_candidate && own.score > rival.score && tables_.is_untimed(own.index)) return own;
    }
    for (int const index : tables_.ever_left_out()) {
      if (state(index) != CandidateState::open || is_untried(index, Source::heuristic)) continue;
      auto const fitness = operation_.check(index, query_);
      if (!fitness.support) continue;
      auto const score = operation_.score(index, query_).value;
      if (score <= rival.score || !tables_.overlooks(winner.source, index, key_)) continue;
      rival.index = index;
      rival.score = score;
      rival.workspace_bytes = fitness.workspace_bytes;
    }
    return rival;
  }

  constexpr void list_left_out_rivals_of(Choice const& winner, RankingSink& sink) const {
    for (auto rival = left_out_rival_of(winner); rival.index != no_candidate; rival = left_out_rival_of(winner)) {
      sink.add(operation_, rival);
      state(rival.index) = CandidateState::closed;
    }
  }

  OperationInfo const& operation_;
  BoundTables const& tables_;
  Query const& query_;
  Scratch states_;
  Word rounded_[max_fields];  // Written only for an operation with buckets.
  Words key_;
  Choice first_passed_over_;  ///< Only what it says of that.
};

}  // namespace jarnevon::detail
