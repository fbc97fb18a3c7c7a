#pragma once

#include <jarnevon/backend/extern_shared.hpp>
#include <jarnevon/jarnevon.hpp>

#include "kernel.hpp"

namespace jv = jarnevon;
JARNEVON_EXTERN_SHARED(float, logits);

struct Decode {
  int tokens = 1, heads = 1, context = 1, head = 64;
  jv::Scalar type = jv::Scalar::f16;
};
BOOST_HANA_ADAPT_STRUCT(Decode, tokens, heads, context, head, type);

struct Config {
  int block, lanes, splits;
  constexpr jv::Support supports(Decode const& w, jv::Device const&) const {
    return jv::supported_if(splits <= w.context && w.context <= 16384 * splits, "too few or too many keys for a split");
  }
  constexpr std::size_t workspace_bytes(Decode const& w, jv::Device const&) const {
    return splits == 1 ? 0 : sizeof(float) * w.tokens * w.heads * splits * (w.head + 2);
  }
};
BOOST_HANA_ADAPT_STRUCT(Config, block, lanes, splits);

struct Attention {
  static constexpr std::string_view name = "attention";
  using Workload = Decode;
  static constexpr std::array field_rules{jv::bucketed(&Decode::context, jv::powers_of_two(32, 1 << 20))};
  static constexpr auto candidates = jv::space(jv::axis(&Config::block, {64, 128}), jv::axis(&Config::lanes, {1, 8}),
                                               jv::runtime(&Config::splits, jv::range(1, 304)));
  static constexpr Config prefer(Decode const& w, jv::Device const&) {
    if (w.context > 512 && w.tokens * w.heads < 512) return {128, 8, (w.context + 511) / 512};
    return {w.context < 64 ? 64 : 128, 8, 1};
  }
};

inline hipError_t attention(jv::Decision<Attention> const& decision, Args const& args) {
  auto const run = [&]<class C, class Head, class T>(C, Head, T) {
    return launch<typename T::type, Head::value, C::config.block, C::config.lanes>(args, decision.config().splits);
  };
  return jv::dispatch(decision, jv::lift<&Decode::head, 64, 128>(), jv::lift<&Decode::type, __half, float>(), run);
}
