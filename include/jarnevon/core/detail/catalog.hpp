#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <jarnevon/core/detail/assess.hpp>
#include <jarnevon/core/detail/numbering.hpp>

namespace jarnevon::detail {

template <std::size_t Count>
struct IdIndex {
  int slots[id_slot_count(Count)] = {};
  bool distinct;

  constexpr explicit IdIndex(std::array<std::uint64_t, Count> const& hashes)
      : distinct(index_ids(hashes.data(), Count, slots)) {}
};

template <auto Config>
inline constexpr std::uint64_t id_hash = hash_text(Candidate<Config>::id());

template <class Op, class C>
JARNEVON_LOCAL inline constexpr CandidateInfo candidate_info{C::id(), revision_of<typename C::Strategy>(),
                                                             is_general<Op>(C::config)};

/// Up to this many candidates are scored one by one, so that an inlined scorer's arithmetic on its parameters folds.
/// More share a loop for each family, which keeps their code small.
inline constexpr std::size_t max_unrolled_candidates = 32;

template <class Op, class = std::make_index_sequence<Numbering<Op>::count>>
struct JARNEVON_LOCAL Catalog;

/// Everything that is derived from an operation at compile time.
template <class Op, std::size_t... Index>
struct JARNEVON_LOCAL Catalog<Op, std::index_sequence<Index...>> : Numbering<Op> {
  using Workload = typename Op::Workload;
  using Numbering<Op>::families;
  using Numbering<Op>::with_config;

  static constexpr std::array<CandidateInfo, sizeof...(Index)> candidates{
      candidate_info<Op, CandidateAt<Op, Index>>...};
  static constexpr std::array<std::uint64_t, sizeof...(Index)> id_hashes{id_hash<CandidateAt<Op, Index>::config>...};
  static constexpr IdIndex<sizeof...(Index)> id_index{id_hashes};
  static_assert(id_index.distinct, "jarnevon: two candidates of this operation have the same id");

  static constexpr auto fields = [] {
    if constexpr (requires { Op::field_rules; }) {
      return describe_fields<Workload>(Op::field_rules);
    } else {
      return describe_fields<Workload>({});
    }
  }();

  static constexpr Support accepts_words(Words words) { return accepts<Op>(decode<Workload>(words)); }

  static constexpr Fitness check(int index, Query const& query) {
    auto const workload = decode<Workload>(query.words);
    if (auto const support = accepts<Op>(workload); !support) return {support};
    return with_config(static_cast<std::size_t>(index), [&](auto const& config) {
      return check_config(config, workload, query.device, query.requirements);
    });
  }

  static constexpr Score score(int index, Query const& query) {
    return with_config(static_cast<std::size_t>(index),
                       [&](auto const& config) { return config.score(decode<Workload>(query.words), query.device); });
  }

  static constexpr Details details(int index, Query const& query) {
    return with_config(static_cast<std::size_t>(index), [&](auto const& config) {
      return details_of(config, decode<Workload>(query.words), query.device);
    });
  }

  /// Replaces `choice` if the candidate at `index` can run and beats it.
  template <class Strategy>
  JARNEVON_INLINE static constexpr void consider(Strategy const& config, std::size_t index, Workload const& workload,
                                                 Query const& query, std::span<std::uint8_t const> excluded,
                                                 Choice& choice) {
    if (!excluded.empty() && excluded[index] != 0) return;
    auto const fitness = check_config(config, workload, query.device, query.requirements);
    if (!fitness.support) return;
    auto const scored = config.score(workload, query.device);
    if (choice.index != no_candidate &&
        (scored.value < choice.score || (scored.value == choice.score && sorts_before(choice.index, index)))) {
      return;
    }
    choice.index = static_cast<int>(index);
    choice.score = scored.value;
    choice.workspace_bytes = fitness.workspace_bytes;
    choice.reason = scored.reason;
  }

  JARNEVON_NOINLINE static constexpr bool sorts_before(int index, std::size_t other) {
    return candidates[static_cast<std::size_t>(index)].id < candidates[other].id;
  }

  static constexpr Choice best(Query const& query, std::span<std::uint8_t const> excluded) {
    auto const workload = decode<Workload>(query.words);
    if (auto const support = accepts<Op>(workload); !support) return {.reason = support.refusal};
    Choice choice{.reason = "no candidate can run this call"};
    if constexpr (sizeof...(Index) <= max_unrolled_candidates) {
      (consider(CandidateAt<Op, Index>::config, Index, workload, query, excluded, choice), ...);
    } else {
      std::size_t index = 0;
      auto const consider_all = [&](auto const& family) {
        for (std::size_t i = 0; i < family.size; ++i) {
          consider(family.configs[i], index++, workload, query, excluded, choice);
        }
      };
      boost::hana::unpack(families, [&](auto const&... family) { (consider_all(family), ...); });
    }
    return choice;
  }
};

template <class Op>
JARNEVON_LOCAL inline constexpr auto offered_fields = describe_fields<FeaturesOf<Op>>({});

template <class Op>
constexpr OfferedFeatures offered_features() {
  if constexpr (OffersFeatures<Op>) {
    return {offered_fields<Op>, [](Words workload, std::span<Word> features) {
              auto const words = encode(Op::features(decode<typename Op::Workload>(workload)));
              for (std::size_t i = 0; i < words.size(); ++i) features[i] = words[i];
            }};
  } else {
    return {};
  }
}

template <class Op>
JARNEVON_LOCAL inline constexpr OperationInfo operation_info{
    Op::name,
    Catalog<Op>::fields,
    Catalog<Op>::candidates,
    false,
    {Catalog<Op>::accepts_words, Catalog<Op>::check, Catalog<Op>::score, Catalog<Op>::details, Catalog<Op>::best},
    offered_features<Op>(),
    Catalog<Op>::id_index.slots};

/// The gate of every public template: a malformed operation gets its one message here, and has no members.
template <class Op, bool = check_operation<Op, true>()>
struct Checked {};

template <class Op>
struct Checked<Op, true> {
  using Workload = typename Op::Workload;

  /// Public class templates take this as a hidden argument. Two libraries that give one operation different candidates
  /// then share no symbol, and users' classes can hold ours without the warnings that hidden visibility would bring.
  static constexpr std::uint64_t edition = [] {
    std::uint64_t hash = 0;
    for (auto const& field : Catalog<Op>::fields) hash = hash_combine(hash, hash_text(field.name));
    for (std::size_t i = 0; i < Catalog<Op>::count; ++i) {
      hash = hash_combine(hash,
                          Catalog<Op>::id_hashes[i] + static_cast<std::uint64_t>(Catalog<Op>::candidates[i].revision));
    }
    return hash;
  }();
};

template <class Op>
using WorkloadOf = typename Checked<Op>::Workload;

}  // namespace jarnevon::detail
