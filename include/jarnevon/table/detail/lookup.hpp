#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/ranking.hpp>
#include <jarnevon/table/detail/binding.hpp>
#include <jarnevon/table/detail/bound_classes.hpp>
#include <jarnevon/table/detail/patterns.hpp>

namespace jarnevon::detail {

struct LookupPolicy {
  std::string_view pins = {};
  std::string_view bans = {};
  bool siblings = false;
};

/// The tiers, for one operation on one device. Loaded and embedded tables, at run time and at compile time, for typed
/// and imported operations, all answer through this. Once built it is immutable, and allocates nothing.
class Lookup {
 public:
  /// Earlier tables win. They must outlive the look-up.
  constexpr Lookup(OperationInfo const& operation, std::string_view device, std::span<PackedTable const> tables,
                   LookupPolicy const& policy = {})
      : operation_(&operation) {
    for (auto const& candidate : operation.candidates) {
      bool const banned = any_pattern_selects(policy.bans, operation.name, candidate.id);
      bool const pinned = any_pattern_selects(policy.pins, operation.name, candidate.id);
      if (pinned && first_pinned_ == no_candidate) first_pinned_ = static_cast<int>(banned_.size());
      banned_.push_back(banned ? 1 : 0);
      not_pinned_.push_back(pinned && !banned ? 0 : 1);
    }
    for (auto const& table : tables) bind(table, device, false);
    for (auto const& table : policy.siblings ? tables : tables.first(0)) bind(table, device, true);
  }

  constexpr OperationInfo const& operation() const { return *operation_; }

  constexpr Choice choose(Query const& query, Scratch closed) const {
    if (!query.requirements.candidate.empty()) return unless_banned(choose_named(*operation_, query));
    if (first_pinned_ == no_candidate) return choose_among(query, banned_, closed);
    auto const pinned = choose_among(query, not_pinned_, closed);
    if (pinned.index != no_candidate) return as_pinned(pinned);
    auto choice = choose_among(query, banned_, closed);
    auto const support = operation_->check(first_pinned_, query).support;
    choice.passed_over = first_pinned_;
    choice.passed_over_because = is_banned(first_pinned_) ? banned_reason : support ? failed_reason : support.refusal;
    return choice;
  }

  /// Every candidate, in the order in which `choose` would fall back on them.
  constexpr void rank(Query const& query, Scratch closed, RankingSink& sink) const {
    if (!query.requirements.candidate.empty()) return sink.add_named(*operation_, choose(query, closed));
    if (first_pinned_ != no_candidate) {
      std::copy(not_pinned_.begin(), not_pinned_.end(), closed.begin());
      rank_open(query, closed, sink);
      for (auto& ranked : sink.ranked.first(sink.ranked_count)) {
        ranked = Ranked{ranked.id, Source::pinned, 0, pinned_reason, ranked.workspace_bytes};
      }
    }
    for (int index = 0; index < operation_->size(); ++index) {
      closed[static_cast<std::size_t>(index)] =
          is_banned(index) || not_pinned_[static_cast<std::size_t>(index)] == 0 ? 1 : 0;
      if (is_banned(index)) sink.refuse(*operation_, index, banned_reason);
    }
    rank_open(query, closed, sink);
  }

 private:
  static constexpr char const* banned_reason = "it is banned";
  static constexpr char const* failed_reason = "it failed when it was measured";
  static constexpr char const* pinned_reason = "it matches a pin";

  /// How far a sheet's device is from ours in compute units, if it is a sibling; else 0.
  static constexpr int sibling_distance(std::string_view ours, std::string_view theirs) {
    auto const one = find_device(ours);
    auto const other = find_device(theirs);
    if (!one || !other || one->architecture != other->architecture || one->subgroup_size != other->subgroup_size) {
      return 0;
    }
    return std::max(one->compute_units - other->compute_units, other->compute_units - one->compute_units);
  }

  constexpr void bind(PackedTable const& table, std::string_view device, bool siblings) {
    auto const first = sheets_.size();
    auto const order = [&](BoundSheet const& bound) {
      return std::pair{siblings ? sibling_distance(device, bound.sheet->device) : 0, bound.columns.vagueness()};
    };
    auto const serves = [&](auto const& packed) {
      return packed.operation == operation_->name && packed.imported == operation_->imported &&
             (siblings ? sibling_distance(device, packed.device) != 0 : packed.device == device);
    };
    for (auto const& packed : table.classes) {
      if (!serves(packed)) continue;
      if (BoundClasses const bound{*operation_, packed, siblings}; bound.valid()) classes_.push_back(bound);
    }
    for (auto const& sheet : table.sheets) {
      if (!serves(sheet)) continue;
      BoundSheet bound{&sheet, {operation_->fields, sheet.columns}, {}, siblings};
      if (!bound.columns.valid()) continue;
      for (auto const& variant : sheet.variants) {
        bound.candidate_of_variant.push_back(bind_variant(*operation_, variant));
      }
      sheets_.push_back(std::move(bound));
      for (auto at = sheets_.size() - 1; at > first && order(sheets_[at]) < order(sheets_[at - 1]); --at) {
        std::swap(sheets_[at], sheets_[at - 1]);
      }
    }
  }

  constexpr bool is_banned(int index) const { return banned_[static_cast<std::size_t>(index)] != 0; }

  constexpr Choice unless_banned(Choice const& named) const {
    if (named.index == no_candidate || !is_banned(named.index)) return named;
    return {.source = Source::pinned,
            .reason = "the requested candidate cannot run",
            .passed_over_because = banned_reason,
            .passed_over = named.index};
  }

  static constexpr Choice as_pinned(Choice const& choice) {
    return {.index = choice.index,
            .source = Source::pinned,
            .workspace_bytes = choice.workspace_bytes,
            .reason = pinned_reason};
  }

  /// Offers what the tables know, best first, until `take(offer)` returns true. An offer's index is negative if its row
  /// is invalid, and `passed_over_because` is set if the table itself rules it out.
  template <class Take>
  constexpr void offer_from_tables(Query const& query, Take const& take) const {
    for (auto const& bound : sheets_) {
      auto const& sheet = *bound.sheet;
      auto const problem = bound.find(query.words);
      if (problem == sheet.problems()) continue;
      for (auto row = sheet.starts[problem]; row < sheet.starts[problem + 1]; ++row) {
        Choice offer{.index = bound.candidate_of_variant[sheet.row_variants[row]],
                     .source = Source::measured,
                     .score = -std::int64_t{sheet.row_times_ns[row]},
                     .reason = bound.sibling ? "the best usable row of a sibling device"
                                             : "the best usable row for this workload"};
        if (sheet.row_times_ns[row] == failed_time) offer.passed_over_because = failed_reason;
        if (take(offer)) return;
      }
    }
    for (auto const& bound : classes_) {
      if (bound.offer(*operation_, query.words, take)) return;
    }
  }

  /// Completes an offer, and returns why it cannot serve; null if it can. Its candidate is closed either way.
  constexpr char const* examine(Query const& query, Choice& offer, Scratch closed) const {
    closed[static_cast<std::size_t>(offer.index)] = 1;
    if (offer.passed_over_because != nullptr) return offer.passed_over_because;
    auto const fitness = operation_->check(offer.index, query);
    offer.workspace_bytes = fitness.workspace_bytes;
    return fitness.support.refusal;
  }

  constexpr Choice choose_among(Query const& query, std::span<std::uint8_t const> excluded, Scratch closed) const {
    std::copy(excluded.begin(), excluded.end(), closed.begin());
    Choice choice;
    Choice favourite;
    offer_from_tables(query, [&](Choice offer) {
      bool const invalid = offer.index < 0;
      char const* const objection = invalid ? why_unbound(offer.index)
                                    : closed[static_cast<std::size_t>(offer.index)] != 0
                                        ? banned_reason
                                        : examine(query, offer, closed);
      if (objection == nullptr) choice = offer;
      if (objection != nullptr && favourite.passed_over_because == nullptr) {
        favourite.passed_over = std::max(offer.index, no_candidate);
        favourite.passed_over_because = objection;
      }
      favourite.invalidated |= invalid && offer.source == Source::measured;
      return objection == nullptr;
    });
    if (choice.index == no_candidate) choice = operation_->best(query, closed);
    choice.passed_over = favourite.passed_over;
    choice.passed_over_because = favourite.passed_over_because;
    choice.invalidated = favourite.invalidated;
    return choice;
  }

  constexpr void rank_open(Query const& query, Scratch closed, RankingSink& sink) const {
    offer_from_tables(query, [&](Choice offer) {
      if (offer.index < 0 || closed[static_cast<std::size_t>(offer.index)] != 0) return false;
      if (char const* const objection = examine(query, offer, closed)) {
        sink.refuse(*operation_, offer.index, objection);
      } else {
        sink.add(*operation_, offer);
      }
      return false;
    });
    rank_by_score(*operation_, query, closed, sink);
  }

  OperationInfo const* operation_;
  std::vector<BoundSheet> sheets_;  ///< In the order in which they serve.
  std::vector<BoundClasses> classes_;
  std::vector<std::uint8_t> banned_;
  std::vector<std::uint8_t> not_pinned_;
  int first_pinned_ = no_candidate;
};

}  // namespace jarnevon::detail
