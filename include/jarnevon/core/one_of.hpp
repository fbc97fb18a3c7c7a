#pragma once

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/scalar.hpp>

namespace jarnevon {

/// How an id spells `T`: `T::name` if it has one, else its `Scalar`. Specialise it for any other type.
template <class T>
inline constexpr std::string_view type_name = [] {
  if constexpr (requires { std::string_view{T::name}; }) {
    return std::string_view{T::name};
  } else {
    static_assert(scalar_of<T> != Scalar::custom,
                  "jarnevon: a type in a configuration needs a static `name`, or a specialisation of type_name");
    return name_of(scalar_of<T>);
  }
}();

/// A configuration field whose value is one of `Types`. `Type<config.field>` gives the type back.
template <class... Types>
struct OneOf {
  std::size_t index = 0;

  template <class T>
  constexpr bool is() const {
    constexpr bool same[] = {std::is_same_v<T, Types>...};
    return same[index];
  }
  constexpr std::string_view name() const {
    constexpr std::string_view names[] = {type_name<Types>...};
    return names[index];
  }
  friend constexpr bool operator==(OneOf, OneOf) = default;
};

/// A grid value for a `OneOf` field. All are one C++ type, so that they can share a list: `{type<float>, type<int>}`.
struct TypeValue {
  std::string_view name;

  template <class... Types>
  constexpr operator OneOf<Types...>() const {
    // A type that the field does not list runs off the end of this array, which is a compile error.
    constexpr std::string_view types_that_the_field_lists[] = {type_name<Types>...};
    std::size_t index = 0;
    while (types_that_the_field_lists[index] != name) ++index;
    return {index};
  }
};

template <class T>
inline constexpr TypeValue type{type_name<T>};

namespace detail {

template <std::size_t Index, class... Types>
auto chosen_type(OneOf<Types...>) {
  return boost::hana::at_c<Index>(boost::hana::basic_tuple<std::type_identity<Types>...>{});
}

template <class T>
inline constexpr bool is_one_of = false;
template <class... Types>
inline constexpr bool is_one_of<OneOf<Types...>> = true;

}  // namespace detail

template <auto Field>
using Type = typename decltype(detail::chosen_type<Field.index>(Field))::type;

}  // namespace jarnevon
