#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <jarnevon/table/detail/lookup/patterns.hpp>
#include <jarnevon/table/detail/lookup/tiers.hpp>

namespace jarnevon::detail {

struct LookupPolicy {
  std::string_view pins = {};
  std::string_view bans = {};
  std::string_view borrow = {};
};

/// Selection for one operation on one device: requests, pins and bans, around the `Tiers`. Loaded and embedded tables,
/// at run time and at compile time, for typed and imported operations, all answer through this. Once built it is
/// immutable, and allocates nothing.
class Lookup {
 public:
  /// Earlier tables win. They must outlive the look-up.
  JARNEVON_COLD constexpr Lookup(OperationInfo const& operation, std::string_view device,
                                 std::span<PackedTable const> tables, LookupPolicy const& policy = {})
      : operation_(&operation), tables_(operation, device, tables, policy.borrow) {
    for (int index = 0; index < operation.size(); ++index) {
      bool const banned = any_pattern_selects(policy.bans, operation, index);
      bool const pinned = any_pattern_selects(policy.pins, operation, index);
      if (pinned && first_pinned_ == no_candidate) first_pinned_ = index;
      any_held_back_ |= tables_.was_wrong(index);
      allowed_.push_back(banned                     ? CandidateState::closed
                         : tables_.was_wrong(index) ? CandidateState::held_back
                                                    : CandidateState::open);
      pinned_.push_back(pinned ? allowed_.back() : CandidateState::closed);
    }
  }

  constexpr OperationInfo const& operation() const { return *operation_; }

  constexpr Choice choose(Query const& query, Scratch scratch) const {
    if (!query.requirements.candidate.empty()) return unless_banned(choose_named(*operation_, query));
    if (first_pinned_ == no_candidate) return best_of(allowed_, query, scratch);
    auto const pinned = best_of(pinned_, query, scratch);
    if (pinned.index != no_candidate) return as_pinned(pinned);
    auto choice = best_of(allowed_, query, scratch);
    auto const support = operation_->check(first_pinned_, query).support;
    choice.passed_over = first_pinned_;
    choice.passed_over_because = is_banned(first_pinned_) ? banned_reason : support ? failed_reason : support.refusal;
    return choice;
  }

  /// Every candidate, in the order in which `choose` would fall back on them.
  JARNEVON_COLD constexpr void rank(Query const& query, Scratch scratch, RankingSink& sink) const {
    if (!query.requirements.candidate.empty()) return sink.add_named(*operation_, choose(query, scratch));
    if (first_pinned_ != no_candidate) {
      std::copy(pinned_.begin(), pinned_.end(), scratch.begin());
      Tiers{*operation_, tables_, query, scratch}.rank(sink);
      for (auto& ranked : sink.ranked.first(sink.ranked_count)) {
        ranked = Ranked{ranked.id, Source::pinned, 0, pinned_reason, ranked.workspace_bytes};
      }
    }
    for (std::size_t at = 0; at < allowed_.size(); ++at) {
      scratch[at] = pinned_[at] == CandidateState::closed ? allowed_[at] : CandidateState::closed;
      if (is_banned(static_cast<int>(at))) sink.refuse(*operation_, static_cast<int>(at), banned_reason);
    }
    Tiers{*operation_, tables_, query, scratch}.rank(sink);
  }

 private:
  static constexpr char const* pinned_reason = "it matches a pin";

  constexpr bool is_banned(int index) const {
    return allowed_[static_cast<std::size_t>(index)] == CandidateState::closed;
  }

  constexpr Choice best_of(std::vector<std::uint8_t> const& states, Query const& query, Scratch scratch) const {
    std::copy(states.begin(), states.end(), scratch.begin());
    return Tiers{*operation_, tables_, query, scratch}.best(any_held_back_);
  }

  constexpr Choice unless_banned(Choice const& named) const {
    if (named.index == no_candidate || !is_banned(named.index)) return named;
    return {.source = Source::pinned,
            .reason = "the requested candidate cannot run",
            .passed_over_because = banned_reason,
            .passed_over = named.index};
  }

  constexpr Choice as_pinned(Choice const& choice) const {
    bool const is_suspect = tables_.was_wrong(choice.index) && choice.source != Source::measured;
    return {.index = choice.index,
            .source = Source::pinned,
            .workspace_bytes = choice.workspace_bytes,
            .reason = is_suspect ? "it matches a pin, but it gave wrong results on other workloads" : pinned_reason};
  }

  OperationInfo const* operation_;
  BoundTables tables_;
  std::vector<std::uint8_t> allowed_;  ///< The `CandidateState` with which each candidate starts a call.
  std::vector<std::uint8_t> pinned_;   ///< The same, with all but the pinned candidates closed.
  int first_pinned_ = no_candidate;
  bool any_held_back_ = false;
};

}  // namespace jarnevon::detail
