#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/detail/reflect.hpp>
#include <jarnevon/core/detail/text.hpp>
#include <jarnevon/core/enum.hpp>
#include <jarnevon/core/one_of.hpp>

namespace jarnevon {

namespace detail {

inline constexpr std::size_t max_id_length = 255;

template <class T>
inline constexpr bool is_parameter = std::is_integral_v<T> || NamedEnum<T> || is_one_of<T>;

/// A configuration member's name, or "" if it is spelled as a number.
template <class T>
constexpr std::string_view parameter_symbol(T const& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (is_one_of<T>) {
    return value.name();
  } else {
    return "";
  }
}

template <class T>
constexpr std::int64_t parameter_number(T const& value) {
  if constexpr (is_one_of<T>) {
    return static_cast<std::int64_t>(value.index);
  } else {
    return static_cast<std::int64_t>(value);
  }
}

template <class T>
constexpr T parameter_of(std::int64_t number) {
  if constexpr (is_one_of<T>) {
    return {static_cast<std::size_t>(number)};
  } else {
    return static_cast<T>(number);
  }
}

template <class T>
concept Named = requires { std::string_view{T::name}; };

template <class Strategy>
constexpr std::string_view strategy_name() {
  if constexpr (Named<Strategy>) {
    return std::string_view{Strategy::name};
  } else {
    return "config";
  }
}

template <class Strategy>
JARNEVON_COLD constexpr FixedText<max_id_length> spell_id(Strategy const& config) {
  FixedText<max_id_length> id;
  id << strategy_name<Strategy>();
  for_each_member(config, [&](std::string_view name, auto const& value) {
    id << ';' << name << '=';
    if (auto const symbol = parameter_symbol(value); symbol.empty()) {
      id << parameter_number(value);
    } else {
      id << symbol;
    }
  });
  return id;
}

template <auto Config>
JARNEVON_LOCAL inline constexpr auto id_text = spell_id(Config);

}  // namespace detail

/// One configuration as a type: what `dispatch` hands to its lambda, and an operation's `launch` gets first.
///
/// If the strategy has `runtime` parameters, they get an object whose `config` has only the other members. It has no
/// `id`, and its `chosen` has every member's value.
template <auto Config>
struct Candidate {
  using Strategy = std::remove_cvref_t<decltype(Config)>;  // Through nvcc, g++ can see a reference here.
  static constexpr Strategy config = Config;
  static constexpr Strategy chosen = Config;

  /// The strategy's name and every member's name and value: `subgroup-row;workgroup_size=128;lanes=32`.
  static constexpr std::string_view id() {
    static_assert(!detail::id_text<Config>.overflowed, "jarnevon: a candidate's id is longer than 255 characters");
    return detail::id_text<Config>.view();
  }
};

namespace detail {

/// What stands for a run-time parameter in `C::config`. It converts to nothing, so errors quote its name.
struct ReadItFromTheCandidatesChosen {};

/// The candidate of a strategy with run-time parameters. `AtRuntime` has a bit for each, and in `Kernel` they are 0.
template <auto Kernel, std::uint64_t AtRuntime>
struct CandidateWithSettings {
  using Strategy = std::remove_cvref_t<decltype(Kernel)>;

  struct Source {
    static constexpr Strategy kernel = Kernel;

    static constexpr bool is_hidden(std::string_view name) {
      std::uint64_t bit = 1;
      bool found = false;
      for_each_member(kernel, [&](std::string_view listed, auto const& /*value*/) {
        found = found || (listed == name && (AtRuntime & bit) != 0);
        bit <<= 1;
      });
      return found;
    }
    template <bool IsHidden, class T>
    static constexpr auto shown([[maybe_unused]] T value) {
      if constexpr (IsHidden) {
        return ReadItFromTheCandidatesChosen{};
      } else {
        return value;
      }
    }
  };

  static constexpr typename ByName<Strategy>::template Members<Source> config{};
  Strategy chosen;

  JARNEVON_INLINE constexpr explicit CandidateWithSettings(Strategy const& values) : chosen(values) {}
};

/// The candidate object for a configuration whose kernel is `Kernel`.
template <auto Kernel, std::uint64_t AtRuntime>
JARNEVON_INLINE constexpr auto make_candidate([[maybe_unused]] auto const& chosen) {
  if constexpr (AtRuntime == 0) {
    return Candidate<Kernel>{};
  } else {
    return CandidateWithSettings<Kernel, AtRuntime>{chosen};
  }
}

/// The compiled members of a candidate's configuration. The others are 0.
template <class C>
constexpr typename C::Strategy kernel_config() {
  if constexpr (requires { typename C::Source; }) {
    return C::Source::kernel;
  } else {
    return C::config;
  }
}

}  // namespace detail

}  // namespace jarnevon
