#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <jarnevon/core/detail/operation/assess.hpp>
#include <jarnevon/core/detail/operation/numbering.hpp>
#include <jarnevon/core/detail/operation/searched.hpp>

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

template <class T>
concept NeedsPreparation = requires { requires T::needs_preparation; };

template <class Op, class C>
JARNEVON_LOCAL inline constexpr CandidateInfo candidate_info{
    C::id(), revision_of<typename C::Strategy>(), is_general<Op>(C::config),
    NeedsPreparation<Op> || NeedsPreparation<typename C::Strategy>};

/// Up to this many candidates are scored one by one, so that an inlined scorer's arithmetic on its parameters folds.
/// More, and those of a ladder, share a loop for each family, which keeps their code small.
inline constexpr std::size_t max_unrolled_candidates = 32;

template <class Op, class = std::make_index_sequence<Numbering<Op>::kernels>>
struct JARNEVON_LOCAL Catalog;

/// Everything that is derived from an operation at compile time.
template <class Op, std::size_t... Index>
struct JARNEVON_LOCAL Catalog<Op, std::index_sequence<Index...>> : Numbering<Op> {
  using Workload = typename Op::Workload;
  using Numbering<Op>::families;
  using Numbering<Op>::with_config;
  using Numbering<Op>::has_settings;
  using Numbering<Op>::count;

  /// For each kernel.
  static constexpr std::array<CandidateInfo, sizeof...(Index)> candidates{candidate_info<Op, KernelAt<Op, Index>>...};
  static constexpr std::array<std::uint64_t, sizeof...(Index)> id_hashes{id_hash<KernelAt<Op, Index>::config>...};
  static constexpr IdIndex<sizeof...(Index)> id_index{id_hashes};
  static_assert(id_index.distinct || has_settings, "jarnevon: two candidates of this operation have the same id");
  static_assert(id_index.distinct || !has_settings,
                "jarnevon: a kernel is listed twice; give it all of its run-time values in one space");

  static constexpr auto rules = [] {
    if constexpr (requires { Op::field_rules; }) {
      std::array<FieldRule, std::size(Op::field_rules)> copy;
      for (std::size_t i = 0; i < copy.size(); ++i) copy[i] = std::data(Op::field_rules)[i];
      return copy;
    } else {
      return std::array<FieldRule, 0>{};
    }
  }();
  static constexpr auto fields = describe_fields<Workload>(rules);

  static constexpr Support accepts_words(Words words) { return accepts<Op>(decode<Workload>(words)); }

  static constexpr Fitness check(int index, Query const& query) {
    auto const workload = decode<Workload>(query.words);
    if (auto const support = accepts<Op>(workload); !support) return {support};
    if constexpr (has_settings) {
      if (!Catalog::admits(static_cast<std::size_t>(index)))
        return {unsupported("the space's restrictions exclude it")};
    }
    return with_config(static_cast<std::size_t>(index), [&](auto const& config) {
      return check_config(config, workload, query.device, query.requirements);
    });
  }

  static constexpr Score score(int index, Query const& query) {
    return with_config(static_cast<std::size_t>(index), [&](auto const& config) {
      return score_config<Op>(config, decode<Workload>(query.words), query.device);
    });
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
    auto const scored = score_config<Op>(config, workload, query.device);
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
    if constexpr (has_settings) {
      return spell(static_cast<std::size_t>(index)).view() < spell(other).view();
    } else {
      return candidates[static_cast<std::size_t>(index)].id < candidates[other].id;
    }
  }

  static constexpr auto spell(std::size_t index) {
    return with_config(index, [](auto const& config) { return spell_id(config); });
  }

  static constexpr int find_id(std::string_view id) {
    auto const index = Catalog::find([&]<class F>(F const&) { return parse_id<typename F::Strategy>(id); });
    return index == count ? no_candidate : static_cast<int>(index);
  }

  static constexpr int revision(int index) {
    return candidates[Catalog::place_of(static_cast<std::size_t>(index)).kernel].revision;
  }

  /// Not a lambda, which the compiler would try to evaluate, in time that grows with `count`.
  static CandidateInfo const* spell_all() {
    auto* const infos = new CandidateInfo[count];
    for (std::size_t index = 0; index < count; ++index) {
      auto const id = spell(index);
      auto* const text = new char[id.size];
      id.view().copy(text, id.size);
      infos[index] = candidates[Catalog::place_of(index).kernel];
      infos[index].id = {text, id.size};
      infos[index].general = with_config(index, [](auto const& config) { return is_general<Op>(config); });
    }
    return infos;
  }

  static std::span<CandidateInfo const> list() {
    // Never freed, so that a thread may go on using an id while the process exits.
    static CandidateInfo const* const all = spell_all();
    return {all, count};
  }

  static constexpr Choice best(Query const& query, std::span<std::uint8_t const> excluded) {
    auto const workload = decode<Workload>(query.words);
    if (auto const support = accepts<Op>(workload); !support) return {.reason = support.refusal};
    Choice choice{.reason = "no candidate can run this call"};
    if constexpr (!is_scored<Op>) {
      auto const preferred = Op::prefer(workload, query.device);
      auto const index =
          Catalog::find([&]<class F>(F const&) { return preferred_as<typename F::Strategy>(preferred); });
      if (index != count) {
        with_config(index, [&](auto const& config) { consider(config, index, workload, query, excluded, choice); });
      }
      if (choice.index != no_candidate) return choice;
    }
    if constexpr (is_scored<Op> && !has_settings && sizeof...(Index) <= max_unrolled_candidates) {
      (consider(KernelAt<Op, Index>::config, Index, workload, query, excluded, choice), ...);
    } else {
      std::size_t index = 0;
      auto const consider_all = [&](auto const& family) {
        for (std::size_t i = 0; i < family.size; ++i) {
          for (std::size_t setting = 0; setting < family.settings(); ++setting, ++index) {
            auto const& config = family.with_setting(family.configs[i], setting);
            if (family.admits(config)) consider(config, index, workload, query, excluded, choice);
          }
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
JARNEVON_LOCAL inline constexpr OperationInfo operation_info = [] {
  using Own = Catalog<Op>;
  OperationInfo info{Op::name,
                     Own::fields,
                     {},
                     false,
                     {Own::accepts_words, Own::check, Own::score, Own::details, Own::best},
                     offered_features<Op>()};
  if constexpr (Own::has_settings) {
    info.unlisted = {static_cast<int>(Own::count), Own::list, Own::find_id, Own::revision};
  } else {
    info.listed = Own::candidates;
    info.id_slots = Own::id_index.slots;
  }
  if constexpr (Searchable<Op>) info.search_space = {&Searched<Op>::space, 1};
  return info;
}();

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
    for (std::size_t i = 0; i < Catalog<Op>::kernels; ++i) {
      hash = hash_combine(hash,
                          Catalog<Op>::id_hashes[i] + static_cast<std::uint64_t>(Catalog<Op>::candidates[i].revision));
    }
    if constexpr (Catalog<Op>::has_settings) {
      for (auto const index : {std::size_t{0}, Catalog<Op>::count / 2, Catalog<Op>::count - 1}) {
        hash = hash_combine(hash, hash_text(Catalog<Op>::spell(index).view()) + index);
      }
    }
    return hash;
  }();
};

template <class Op>
using WorkloadOf = typename Checked<Op>::Workload;

}  // namespace jarnevon::detail
