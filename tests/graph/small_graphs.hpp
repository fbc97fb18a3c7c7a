#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/graph/builder.hpp>
#include <jarnevon/graph/plan.hpp>

#include "support/catch.hpp"

namespace test {

/// An operation with one candidate.
inline jv::GraphOperation kernel(std::string name, std::vector<jv::BufferId> reads, std::vector<jv::BufferId> writes,
                                 double time_us = 10, double share = 0.5, std::size_t workspace_bytes = 0) {
  return {std::move(name), std::move(reads), std::move(writes), {{"only", time_us, share, workspace_bytes}}};
}

/// A plan on one stream, from each block's operations.
inline jv::Plan serial_plan(std::vector<std::vector<jv::OperationId>> const& blocks) {
  jv::Plan plan;
  for (auto const& operations : blocks) {
    auto& steps = plan.blocks.emplace_back();
    for (jv::OperationId const id : operations) steps.push_back({id});
  }
  return plan;
}

/// `top` branches to `left` or `right`, and both lead to `join`.
struct Diamond {
  jv::GraphBuilder builder;
  jv::BufferId in = builder.buffer("in");
  jv::BufferId out = builder.buffer("out");
  jv::BufferId flag = builder.temporary("flag");
  jv::BlockId top = builder.block("top");
  jv::BlockId left = builder.block("left", 0.9);
  jv::BlockId right = builder.block("right", 0.1);
  jv::BlockId join = builder.block("join");

  explicit Diamond(jv::GraphLimits const& limits = {}) : builder(limits) {
    builder.branch(top, {flag}, {left, right});
    builder.jump(left, join);
    builder.jump(right, join);
  }
};

/// `before`, then `body` for as long as `state` says, then `after`.
struct Loop {
  jv::GraphBuilder builder;
  jv::BufferId in = builder.buffer("in");
  jv::BufferId state = builder.buffer("state");
  jv::BlockId before = builder.block("before");
  jv::BlockId body = builder.block("body");
  jv::BlockId after = builder.block("after");

  explicit Loop(double trips = 100, jv::GraphLimits const& limits = {}) : builder(limits) {
    builder.set_frequency(body, trips);
    builder.jump(before, body);
    builder.branch(body, {state}, {body, after});
  }
};

}  // namespace test
