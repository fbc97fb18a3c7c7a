#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <jarnevon/core/candidate.hpp>
#include <jarnevon/core/space.hpp>

namespace jarnevon::detail {

/// `family` without the room of the configurations that its filters dropped.
template <std::size_t Size, class Strategy, std::size_t Capacity>
constexpr auto shrunk(Family<Strategy, Capacity> const& family) {
  Family<Strategy, Size == 0 ? 1 : Size> fitted;
  for (; fitted.size < Size; ++fitted.size) fitted.configs[fitted.size] = family.configs[fitted.size];
  return fitted;
}

template <class Op, std::size_t... Index>
constexpr auto shrunk_families(std::index_sequence<Index...>) {
  using boost::hana::at_c;
  return make_space(shrunk<at_c<Index>(Op::candidates.families).size>(at_c<Index>(Op::candidates.families))...)
      .families;
}

/// An operation's candidates, numbered across its strategy families.
template <class Op>
struct JARNEVON_LOCAL Numbering {
  static constexpr std::size_t count = Op::candidates.size();
  static constexpr std::size_t family_count =
      boost::hana::unpack(Op::candidates.families, [](auto const&... family) { return sizeof...(family); });
  // A copy, because the operation's own static may be visible to other shared objects.
  static constexpr auto families = shrunk_families<Op>(std::make_index_sequence<family_count>{});

  template <std::size_t Index, std::size_t Family = 0>
  static constexpr auto config() {
    constexpr auto size = boost::hana::at_c<Family>(families).size;
    if constexpr (Index < size) {
      return boost::hana::at_c<Family>(families).configs[Index];
    } else {
      return config<Index - size, Family + 1>();
    }
  }

  /// Calls `visit` with the configuration at `index`, as a value: one instantiation for a whole family.
  template <std::size_t Family = 0, class Visitor>
  static constexpr auto with_config(std::size_t index, Visitor const& visit) {
    auto const& family = boost::hana::at_c<Family>(families);
    if constexpr (Family + 1 < family_count) {
      if (index >= family.size) return with_config<Family + 1>(index - family.size, visit);
    }
    return visit(family.configs[index]);
  }
};

template <class Op, std::size_t Index>
using CandidateAt = Candidate<Numbering<Op>::template config<Index>()>;

/// Whether the operation lists `config` among those that pruning must keep.
template <class Op, class Strategy>
constexpr bool is_general(Strategy const& config) {
  if constexpr (requires { Op::general; }) {
    auto const same = [&](Strategy const& other) { return spell_id(other).view() == spell_id(config).view(); };
    auto const any_same = [&]<class Family>(Family const& family) {
      if constexpr (std::is_same_v<typename Family::Strategy, Strategy>) {
        return family.where(same).size > 0;
      } else {
        return false;
      }
    };
    return boost::hana::unpack(Op::general.families, [&](auto const&... family) { return (any_same(family) || ...); });
  } else {
    return false;
  }
}

}  // namespace jarnevon::detail
