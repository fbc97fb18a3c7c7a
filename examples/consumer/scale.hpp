#pragma once

#include <cstdint>

#include <jarnevon/core/core.hpp>

namespace jv = jarnevon;

struct Length {
  std::int64_t n = 0;
};
BOOST_HANA_ADAPT_STRUCT(Length, n);

struct Strided {
  static constexpr std::string_view name = "strided";
  int workgroup_size;
  int items;

  constexpr jv::Score score(Length const& length, jv::Device const&) const {
    return jv::preferred_if(workgroup_size == 256 && items == (length.n < 1 << 20 ? 1 : 4), "the rule of thumb");
  }
};
BOOST_HANA_ADAPT_STRUCT(Strided, workgroup_size, items);

/// Multiplies a vector by a number.
struct Scale {
  static constexpr std::string_view name = "scale";
  using Workload = Length;
  static constexpr auto candidates = jv::grid<Strided>({64, 256}, {1, 4});
};

/// Chooses with the embedded table. The first call's device serves all later ones.
jv::Decision<Scale> choose(Length const& length, jv::Device const& device);
