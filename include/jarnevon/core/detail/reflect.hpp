#pragma once

#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/unpack.hpp>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <jarnevon/core/detail/attributes.hpp>

namespace jarnevon::detail {

template <class T>
concept Reflected = std::is_empty_v<T> || boost::hana::Struct<T>::value;

/// Calls `visit` once, with Hana's (name, accessor) pair of each member.
template <class T, class Visitor>
JARNEVON_INLINE constexpr auto with_members(Visitor&& visit) {
  if constexpr (std::is_empty_v<T>) {
    return visit();
  } else {
    return boost::hana::unpack(boost::hana::accessors<T>(), visit);
  }
}

/// Calls `visit(name, member)` for each member in order.
template <class T, class Visitor>
JARNEVON_INLINE constexpr void for_each_member(T& object, Visitor&& visit) {
  with_members<std::remove_const_t<T>>([&](auto... member) {
    (visit(std::string_view{boost::hana::first(member).c_str()}, boost::hana::second(member)(object)), ...);
  });
}

struct AnyValue {
  template <class T>
  operator T() const
    requires(std::is_scalar_v<T>);
};

template <class T, class... Initialisers>
concept TakesInitialisers = requires { T{std::declval<Initialisers>()...}; };

template <class... Members>
struct MemberTypes {
  static constexpr std::size_t count = sizeof...(Members);

  /// Whether `T` takes one more initialiser than it has listed members.
  template <class T>
  static constexpr bool leave_some_out = TakesInitialisers<T, Members..., AnyValue>;
};

template <class T>
struct ListMemberTypes {
  template <class... Pairs>
  constexpr auto operator()(Pairs... pairs) const
      -> MemberTypes<std::remove_cvref_t<decltype(boost::hana::second(pairs)(std::declval<T&>()))>...> {
    return {};
  }
};

template <class T>
using MembersOf = decltype(with_members<T>(ListMemberTypes<T>{}));

}  // namespace jarnevon::detail
