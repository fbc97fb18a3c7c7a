#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <jarnevon/core/detail/operation/compiled_space.hpp>

namespace jarnevon::detail {

/// The kernels of one family of a space, in a list that has no room to spare.
template <auto const& AnySpace, std::size_t Index>
constexpr auto listed_family() {
  using boost::hana::at_c;
  auto const& family = at_c<Index>(AnySpace.families);
  auto list =
      list_for<count_kernels(at_c<Index>(AnySpace.families)), runtime_members(at_c<Index>(AnySpace.families)) != 0>(
          family);
  family.for_each_kernel([&](auto const& kernel) { list.configs[list.size++] = kernel; });
  return list;
}

template <auto const& AnySpace, std::size_t... Index>
constexpr auto listed_families(std::index_sequence<Index...>) {
  return make_space(listed_family<AnySpace, Index>()...).families;
}

/// Where `config` is among a family's candidates; their number if it is not there.
template <class AnyFamily>
constexpr std::size_t place_in(AnyFamily const& family, typename AnyFamily::Strategy const& config) {
  auto const setting = family.setting_of(config);
  auto const& wanted = family.kernel_of(config);
  std::size_t kernel = setting < family.settings() ? 0 : family.size;
  while (kernel < family.size && !same_config(family.configs[kernel], wanted)) ++kernel;
  return kernel * family.settings() + (kernel < family.size ? setting : 0);
}

/// An operation's kernels and candidates, each numbered across its strategies. The two numbers are the same unless a
/// parameter is read at run time.
template <class Op>
struct JARNEVON_LOCAL Numbering {
  static constexpr std::size_t family_count =
      boost::hana::unpack(Op::candidates.families, [](auto const&... family) { return sizeof...(family); });
  // A copy, because the operation's own static may be visible to other shared objects.
  static constexpr auto families = listed_families<compiled_space<Op>()>(std::make_index_sequence<family_count>{});
  static constexpr std::size_t kernels =
      boost::hana::unpack(families, [](auto const&... family) { return (family.size + ...); });
  static constexpr std::size_t count =
      boost::hana::unpack(families, [](auto const&... family) { return ((family.size * family.settings()) + ...); });
  static constexpr bool has_settings =
      boost::hana::unpack(families, [](auto const&... family) { return (runtime_members(family) | ...) != 0; });

  template <std::size_t Kernel, std::size_t Family = 0>
  static constexpr auto config() {
    constexpr auto size = boost::hana::at_c<Family>(families).size;
    if constexpr (Kernel < size) {
      return boost::hana::at_c<Family>(families).configs[Kernel];
    } else {
      return config<Kernel - size, Family + 1>();
    }
  }

  /// What `dispatch` hands on for a kernel with one of its settings.
  template <std::size_t Kernel, std::size_t Family = 0>
  JARNEVON_INLINE static constexpr auto candidate(std::size_t setting) {
    constexpr auto size = boost::hana::at_c<Family>(families).size;
    if constexpr (Kernel < size) {
      constexpr auto kernel = boost::hana::at_c<Family>(families).configs[Kernel];
      return make_candidate<kernel, runtime_members(boost::hana::at_c<Family>(families))>(
          boost::hana::at_c<Family>(families).with_setting(kernel, setting));
    } else {
      return candidate<Kernel - size, Family + 1>(setting);
    }
  }

  /// Calls `visit(family, kernel within it, setting, kernel)` for the candidate at `index`.
  template <std::size_t Family = 0, class Visitor>
  JARNEVON_INLINE static constexpr auto locate(std::size_t index, Visitor const& visit,
                                               std::size_t earlier_kernels = 0) {
    auto const& family = boost::hana::at_c<Family>(families);
    constexpr auto size = boost::hana::at_c<Family>(families).size;
    constexpr auto settings = boost::hana::at_c<Family>(families).settings();
    if constexpr (Family + 1 < family_count) {
      if (index >= size * settings) return locate<Family + 1>(index - size * settings, visit, earlier_kernels + size);
    }
    // Exact below `max_candidates`, and shorter than the division that a compiler must make for any number.
    auto const kernel = settings == 1 ? index : index * ((std::uint64_t{1} << 32) / settings + 1) >> 32;
    return visit(family, kernel, index - kernel * settings, earlier_kernels + kernel);
  }

  struct Place {
    std::size_t kernel;
    std::size_t setting;
  };

  JARNEVON_INLINE static constexpr Place place_of(std::size_t index) {
    if constexpr (has_settings) {
      return locate(index, [](auto const&, std::size_t, std::size_t setting, std::size_t kernel)
                               JARNEVON_INLINE_LAMBDA { return Place{kernel, setting}; });
    } else {
      return {index, 0};
    }
  }

  /// Calls `visit` with the configuration at `index`, as a value: one instantiation for a whole family.
  template <class Visitor>
  JARNEVON_INLINE static constexpr auto with_config(std::size_t index, Visitor const& visit) {
    return locate(index,
                  [&](auto const& family, std::size_t kernel, std::size_t setting, std::size_t)
                      JARNEVON_INLINE_LAMBDA { return visit(family.with_setting(family.configs[kernel], setting)); });
  }

  /// Whether the space's restrictions leave the candidate at `index`. They were applied to its kernel, but not to each
  /// setting.
  static constexpr bool admits(std::size_t index) {
    return locate(index, [](auto const& family, std::size_t kernel, std::size_t setting, std::size_t) {
      return family.admits(family.with_setting(family.configs[kernel], setting));
    });
  }

  /// The number of the candidate that `config_in(family)` gives, if any; else `count`.
  template <class ConfigIn>
  static constexpr std::size_t find(ConfigIn const& config_in) {
    std::size_t index = 0;
    auto const is_in = [&](auto const& family) {
      auto const config = config_in(family);
      auto const candidates = family.size * family.settings();
      auto const place = config && family.admits(*config) ? place_in(family, *config) : candidates;
      index += place;
      return place < candidates;
    };
    boost::hana::unpack(families, [&](auto const&... family) { static_cast<void>((is_in(family) || ...)); });
    return index;
  }
};

/// A kernel's configuration as a type. Its run-time parameters are 0, so it is not for users.
template <class Op, std::size_t Kernel>
using KernelAt = Candidate<Numbering<Op>::template config<Kernel>()>;

template <class Op, std::size_t Kernel>
using CandidateAt = decltype(Numbering<Op>::template candidate<Kernel>(0));

/// Whether the operation lists `config` among those that pruning must keep.
template <class Op, class Strategy>
constexpr bool is_general(Strategy const& config) {
  if constexpr (requires { Op::general; }) {
    auto const has_it = [&]<class AnyFamily>(AnyFamily const& family) {
      if constexpr (!std::is_same_v<typename AnyFamily::Strategy, Strategy>) {
        return false;
      } else if constexpr (requires { family.size; }) {
        return place_in(family, config) < family.size * family.settings();
      } else {
        return family.contains(config);
      }
    };
    return boost::hana::unpack(Op::general.families, [&](auto const&... family) { return (has_it(family) || ...); });
  } else {
    return false;
  }
}

}  // namespace jarnevon::detail
