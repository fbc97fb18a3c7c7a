#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/detail/field.hpp>
#include <jarnevon/core/detail/fingerprint.hpp>
#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/core/details.hpp>
#include <jarnevon/core/device.hpp>
#include <jarnevon/core/requirements.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/core/source.hpp>

// An operation without its C++ types. Look-up, tuning and the commands work on this, so they compile once for all
// operations, and serve imported ones, which have no types at all.
namespace jarnevon::detail {

inline constexpr int no_candidate = -1;

struct CandidateInfo {
  std::string_view id = {};
  int revision = 0;
  bool general = false;  ///< Pruning must keep it.
  bool needs_preparation = false;
};

/// The `supports` of a caller that has no C++ operation.
class CandidateFilter {
 public:
  virtual bool supports(int candidate) const = 0;

 protected:
  ~CandidateFilter() = default;
};

/// One call, as the tiers see it.
struct Query {
  Words words;
  Device const& device;
  Requirements requirements = {};
  CandidateFilter const* filter = nullptr;  ///< For an imported operation.
};

/// Whether one candidate can serve a query.
struct Fitness {
  Support support = {};
  std::size_t workspace_bytes = 0;
};

/// What stands behind the choice of a class.
struct ClassEvidence {
  std::uint16_t workloads = 0;
  std::uint16_t permille = 0;  ///< Their efficiency, each ranked by classes fitted without it; 0 if that is unknown.
};

/// The outcome of a selection. It is small and owns nothing, so the memo stores it as it is.
struct Choice {
  int index = no_candidate;
  Source source = Source::heuristic;
  bool invalidated = false;  ///< An invalid row was skipped on the way.
  bool is_borrowed = false;  ///< It is from another device's rows or classes.
  std::int64_t score = 0;
  std::size_t workspace_bytes = 0;
  char const* reason = "";
  char const* passed_over_because = nullptr;  ///< Why a higher tier's favourite does not serve, if there was one.
  int passed_over = no_candidate;             ///< That favourite, if it still exists.
  ClassEvidence evidence = {};
};

/// A flag for each candidate, which a look-up may overwrite. A set flag means that the candidate is out of the running.
using Scratch = std::span<std::uint8_t>;

/// An operation's strategies, behind function pointers.
struct Scorer {
  Support (*accepts)(Words);
  Fitness (*check)(int candidate, Query const&);
  Score (*score)(int candidate, Query const&);
  Details (*details)(int candidate, Query const&);
  /// The best-scoring candidate that can serve the query. `excluded` is empty, or has a flag for each candidate.
  Choice (*best)(Query const&, std::span<std::uint8_t const> excluded);
};

/// What an operation's optional `features` derives from a workload, for the classes to learn from.
struct OfferedFeatures {
  Fields fields = {};
  void (*compute)(Words workload, std::span<Word> features) = nullptr;
};

/// The candidates of an operation that reads parameters at run time. There may be tens of thousands, so the compiler
/// spells no id for them.
struct UnlistedCandidates {
  int count = 0;
  std::span<CandidateInfo const> (*list)() = nullptr;  ///< Made at the first call, and kept until the process ends.
  int (*find)(std::string_view id) = nullptr;
  int (*revision)(int candidate) = nullptr;
};

struct AxisInfo {
  std::string_view name;
  Values const* values;
  bool at_runtime;
};

/// A space of which only a part is compiled. A point has the value of each axis.
struct SearchSpace {
  std::span<AxisInfo const> axes;
  int revision;
  bool (*admits)(Words point);
  FixedText<255> (*spell)(Words point);
  bool (*parse)(std::string_view id, std::span<Word> point);  ///< False if the space lacks that id.
  Fitness (*check)(Words point, Query const&);
  Score (*score)(Words point, Query const&);

  constexpr bool contains(std::string_view id) const {
    Word point[max_fields] = {};
    return parse(id, {point, axes.size()});
  }
};

constexpr std::size_t id_slot_count(std::size_t candidates) { return std::bit_ceil(2 * candidates); }

/// Fills a hash table for `OperationInfo::find`. `slots` starts as zeros, and `hashes` has each id's `hash_text`.
/// Returns whether the hashes are distinct.
constexpr bool index_ids(std::uint64_t const* hashes, std::size_t count, int* slots) {
  // Plain pointers, because the compiler runs this for every operation, and spans would take it several times as long.
  auto const mask = id_slot_count(count) - 1;
  bool distinct = true;
  for (std::size_t index = 0; index < count; ++index) {
    auto slot = hashes[index] & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) distinct &= hashes[slots[slot] - 1] != hashes[index];
    slots[slot] = static_cast<int>(index + 1);
  }
  return distinct;
}

struct OperationInfo {
  std::string_view name = {};
  Fields fields = {};
  std::span<CandidateInfo const> listed = {};
  bool imported = false;  ///< Known only from a table: every candidate can run, and `scorer` is empty.
  Scorer scorer = {};
  OfferedFeatures offered = {};
  std::span<int const> id_slots = {};              ///< From `index_ids`: one more than a candidate's index, or 0.
  UnlistedCandidates unlisted = {};                ///< In place of `listed`.
  std::span<SearchSpace const> search_space = {};  ///< One, or none.
  /// Only the tools have this: the candidates after the first `compiled` are these points of the search space.
  Words points = {};
  int compiled = 0;

  constexpr int size() const { return unlisted.count != 0 ? unlisted.count : static_cast<int>(listed.size()); }
  constexpr std::span<CandidateInfo const> candidates() const { return unlisted.count != 0 ? unlisted.list() : listed; }
  constexpr CandidateInfo const& operator[](int index) const { return candidates()[static_cast<std::size_t>(index)]; }
  constexpr int revision(int index) const {
    return unlisted.count != 0 ? unlisted.revision(index) : (*this)[index].revision;
  }

  /// Of this program's code for the operation; empty if that is unknown. Compare it by `is_other_code`.
  constexpr std::string_view fingerprint() const {
    return std::is_constant_evaluated() ? std::string_view{} : fingerprint_of(name);
  }

  constexpr bool is_point(int index) const { return !points.empty() && index >= compiled; }
  constexpr Words point(int index) const {
    auto const axes = search_space[0].axes.size();
    return points.subspan(static_cast<std::size_t>(index - compiled) * axes, axes);
  }

  constexpr int find(std::string_view id) const {
    if (unlisted.count != 0) return unlisted.find(id);
    constexpr int few = 32;  // Comparing this many ids is faster than hashing one.
    if (size() > few && !id_slots.empty()) {
      auto const mask = id_slots.size() - 1;
      auto slot = hash_text(id) & mask;
      while (id_slots[slot] != 0 && (*this)[id_slots[slot] - 1].id != id) slot = (slot + 1) & mask;
      return id_slots[slot] - 1;
    }
    for (int index = 0; index < size(); ++index) {
      if ((*this)[index].id == id) return index;
    }
    return no_candidate;
  }
  constexpr Support accepts(Words words) const { return imported ? supported : scorer.accepts(words); }
  constexpr Fitness check(int index, Query const& query) const {
    if (is_point(index)) return search_space[0].check(point(index), query);
    if (!imported) return scorer.check(index, query);
    return {supported_if(query.filter == nullptr || query.filter->supports(index), "the caller does not support it")};
  }

  /// An imported operation has no scorer, and lists its candidates in their best overall order.
  constexpr Score score(int index, Query const& query) const {
    if (is_point(index)) return search_space[0].score(point(index), query);
    return imported ? Score{-index, "the best overall order of the imported rows"} : scorer.score(index, query);
  }
  constexpr Choice best(Query const& query, std::span<std::uint8_t const> excluded) const {
    if (!imported && points.empty()) return scorer.best(query, excluded);
    Choice choice{.reason = "no candidate can run this call"};
    for (int index = 0; index < size() && !(imported && choice.index != no_candidate); ++index) {
      if (!excluded.empty() && excluded[static_cast<std::size_t>(index)] != 0) continue;
      auto const fitness = check(index, query);
      if (!fitness.support) continue;
      if (auto const scored = score(index, query); choice.index == no_candidate || scored.value > choice.score) {
        choice = {
            .index = index, .score = scored.value, .workspace_bytes = fitness.workspace_bytes, .reason = scored.reason};
      }
    }
    return choice;
  }
};

constexpr std::string_view strategy_of(std::string_view id) { return take_until(id, ';'); }

/// The decision for a call that names its candidate: that one or an error, never another.
constexpr Choice choose_named(OperationInfo const& operation, Query const& query) {
  int const index = operation.find(query.requirements.candidate);
  if (index == no_candidate) return {.source = Source::pinned, .reason = "the requested candidate does not exist"};
  auto const fitness = operation.check(index, query);
  if (!fitness.support) {
    return {.source = Source::pinned,
            .reason = "the requested candidate cannot run",
            .passed_over_because = fitness.support.refusal,
            .passed_over = index};
  }
  return {.index = index,
          .source = Source::pinned,
          .workspace_bytes = fitness.workspace_bytes,
          .reason = "requested by the caller"};
}

}  // namespace jarnevon::detail
