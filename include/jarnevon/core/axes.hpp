#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <jarnevon/core/candidate.hpp>
#include <jarnevon/core/space.hpp>
#include <jarnevon/core/values.hpp>

// Spaces that name their members. Such a space holds only its axes, so declaring one costs the same at any size.
namespace jarnevon {

/// The values of one member of `Strategy`. Make one with `axis` or `runtime`.
template <class Strategy>
struct Axis {
  std::size_t member = 0;  ///< For the library, like the others.
  Values values = {};
  bool at_runtime = false;
};

/// A member whose every value gets a kernel of its own.
template <class Strategy, class T>
  requires std::is_integral_v<T>
constexpr Axis<Strategy> axis(T Strategy::* member, Values const& values) {
  for (auto const end : {values[0], values[values.size() - 1]}) {
    if (static_cast<std::int64_t>(static_cast<T>(end)) != end)
      detail::refuse("jarnevon: the member cannot hold a value");
  }
  return {detail::member_index(member), values};
}

/// The same for an enum, or a `OneOf` types.
template <class Strategy, class T, std::size_t Count>
  requires(!std::is_integral_v<T>)
constexpr Axis<Strategy> axis(T Strategy::* member, std::type_identity_t<T> const (&values)[Count]) {
  Axis<Strategy> made{detail::member_index(member)};
  for (auto const& value : values) made.values.push_back(detail::parameter_number(value));
  return made;
}

/// A member that the kernel takes as an argument. It is part of the id and is tuned like the others, but all its values
/// share one kernel. A candidate has its value in `chosen`, and not in `config`.
template <class Strategy, class T>
  requires std::is_integral_v<T>
constexpr Axis<Strategy> runtime(T Strategy::* member, Values const& values) {
  return {axis(member, values).member, values, true};
}

/// The same for an enum.
template <class Strategy, class T, std::size_t Count>
  requires std::is_enum_v<T>
constexpr Axis<Strategy> runtime(T Strategy::* member, std::type_identity_t<T> const (&values)[Count]) {
  auto made = axis(member, values);
  made.at_runtime = true;
  return made;
}

namespace detail {

struct KeepAll {
  constexpr bool operator()(auto const& /*config*/) const { return true; }
};

/// Not a lambda, whose empty captures nvcc cannot copy at compile time.
template <class First, class Second>
struct KeepBoth {
  First first;
  std::decay_t<Second> second;
  constexpr bool operator()(auto const& config) const { return first(config) && second(config); }
};

/// Every combination of some axes that `keep` accepts. A combination is a kernel, which has the values of the compiled
/// axes, and a setting of those that are read at run time. In both, the last member varies fastest.
template <class S, class Keep>
struct AxisFamily {
  using Strategy = S;
  static constexpr std::size_t members = MembersOf<S>::count;

  Axis<S> axes[members] = {};  ///< For each member.
  Keep keep = {};

  template <class Predicate>
  constexpr auto where(Predicate const& also) const {
    if constexpr (std::is_invocable_v<Predicate const&, S const&>) {
      AxisFamily<S, KeepBoth<Keep, Predicate>> narrowed{{}, {keep, also}};
      for (std::size_t member = 0; member < members; ++member) narrowed.axes[member] = axes[member];
      return narrowed;
    } else {
      return *this;
    }
  }

  /// Not a loop, so that it folds to a constant when a call reads a run-time parameter.
  JARNEVON_INLINE constexpr std::size_t combinations(bool at_runtime) const {
    return combinations(at_runtime, std::make_index_sequence<members>{});
  }
  template <std::size_t... Member>
  JARNEVON_INLINE constexpr std::size_t combinations(bool at_runtime,
                                                     std::index_sequence<Member...> /*members*/) const {
    return (std::size_t{1} * ... * (axes[Member].at_runtime == at_runtime ? axes[Member].values.size() : 1));
  }
  constexpr std::size_t settings() const { return combinations(true); }

  /// `config` with the members of one kind set to their combination number `index`.
  JARNEVON_INLINE constexpr S with(S config, bool at_runtime, std::size_t index) const {
    auto stride = combinations(at_runtime);
    auto const* axis = axes;
    for_each_member(config, [&]<class T>(std::string_view, T& value) JARNEVON_INLINE_LAMBDA {
      if (auto const& values = axis->values; axis++->at_runtime == at_runtime) {
        stride /= values.size();
        value = parameter_of<T>(values[index / stride]);
        index %= stride;
      }
    });
    return config;
  }
  JARNEVON_INLINE constexpr S with_setting(S const& kernel, std::size_t setting) const {
    return with(kernel, true, setting);
  }

  /// `config` as `Candidate` has it.
  constexpr S kernel_of(S config) const {
    auto const* axis = axes;
    for_each_member(config, [&]<class T>(std::string_view, T& value) { value = axis++->at_runtime ? T{} : value; });
    return config;
  }

  /// The number of a configuration's combination of one kind, or `combinations(at_runtime)` if it is off the axes.
  constexpr std::size_t index_of(S const& config, bool at_runtime) const {
    std::size_t index = 0;
    bool is_on_axes = true;
    auto const* axis = axes;
    for_each_member(config, [&](std::string_view, auto const& value) {
      if (auto const& values = axis->values; axis++->at_runtime == at_runtime) {
        auto const place = values.find(parameter_number(value));
        is_on_axes = is_on_axes && place < values.size();
        index = index * values.size() + place;
      }
    });
    return is_on_axes ? index : combinations(at_runtime);
  }
  constexpr std::size_t setting_of(S const& config) const { return index_of(config, true); }

  constexpr bool admits(S const& config) const { return keep(config); }
  constexpr bool contains(S const& config) const {
    return index_of(config, false) < combinations(false) && setting_of(config) < settings() && keep(config);
  }

  /// Visits each kernel that `keep` accepts with some setting.
  template <class Visitor>
  constexpr void for_each_kernel(Visitor const& visit) const {
    for (std::size_t index = 0, count = combinations(false), each = settings(); index < count; ++index) {
      auto const kernel = kernel_of(with({}, false, index));
      std::size_t setting = 0;
      while (setting < each && !keep(with_setting(kernel, setting))) ++setting;
      if (setting < each) visit(kernel);
    }
  }
};

}  // namespace detail

/// Every combination of the axes' values. A member without an axis keeps its default.
template <class Strategy, class... More>
constexpr auto space(Axis<Strategy> const& first, More const&... more) {
  detail::AxisFamily<Strategy, detail::KeepAll> family;
  for (auto const& axis : {first, more...}) {
    if (family.axes[axis.member].values.size() != 0) detail::refuse("jarnevon: a member has two axes");
    family.axes[axis.member] = axis;
  }
  Strategy const defaults{};
  auto* axis = family.axes;
  detail::for_each_member(defaults, [&](std::string_view, auto const& value) {
    if (axis->values.size() == 0) axis->values.push_back(detail::parameter_number(value));
    ++axis;
  });
  return detail::make_space(family);
}

}  // namespace jarnevon
