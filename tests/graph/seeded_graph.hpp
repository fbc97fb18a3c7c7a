#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/graph/builder.hpp>
#include <jarnevon/tune/random.hpp>

/// Random graphs for the tests and the benchmark.
namespace seeded {

namespace jv = jarnevon;

/// Each block's successors. A block that decides whether a loop goes on lists the way on first.
struct Node {
  std::vector<int> next{};
  bool decides_loop = false;
};
using Shape = std::vector<Node>;

inline Node loop(int again, int out) { return {{again, out}, true}; }

/// Six blocks with two nested loops.
inline Shape nested_loops(unsigned seed) {
  std::vector<Shape> const shapes{
      {{{1}}, {{2}}, {{3}}, loop(2, 4), loop(1, 5), {}},       // An inner loop of two blocks.
      {{{1}}, {{2}}, loop(3, 4), {{2}}, loop(1, 5), {}},       // An inner loop that tests first.
      {{{1}}, {{2}}, loop(2, 3), {{4}}, loop(1, 5), {}},       // An inner loop of one block.
      {{{1}}, {{2, 3}}, {{3}}, loop(3, 4), loop(1, 5), {}},    // A branch in the outer loop.
      {{{1}}, {{2}}, {{3, 4}}, {{4}}, {{2, 1, 5}, true}, {}},  // A branch in the inner loop.
  };
  return shapes[seed % shapes.size()];
}

/// An outer loop around two inner ones, with five branches.
inline Shape twenty_blocks() {
  return {{{1, 2}}, {{2}},        {{3}},      {{4}},  {{5, 6}}, {{7}},       {{7}},      loop(4, 8), {{9, 10}}, {{10}},
          {{11}},   loop(12, 15), {{13, 14}}, {{14}}, {{11}},   loop(3, 16), {{17, 18}}, {{19}},     {{19}},    {}};
}

struct Recipe {
  Shape shape{};
  int operations = 30;
  int candidates = 3;
  jv::GraphLimits limits{};
  /// How often an operation's fastest candidate needs a set-up, and how often one has side effects.
  double setups = 0;
  double side_effects = 0;
};

class Generator {
 public:
  Generator(Recipe const& recipe, unsigned seed) : recipe_(recipe), random_(seed), builder_(recipe.limits) {}

  jv::Graph make() {
    Shape const& shape = recipe_.shape;
    int const blocks = static_cast<int>(shape.size());
    for (double const frequency : frequencies()) {
      ids_.push_back(builder_.block("b" + std::to_string(ids_.size()), frequency));
    }
    for (int i = 0; i < 1 + (recipe_.operations / 10); ++i) {
      inputs_.push_back(builder_.buffer("input" + std::to_string(i)));
    }
    for (int i = 0; i < 1 + (recipe_.operations / 5); ++i) {
      states_.push_back(builder_.buffer("state" + std::to_string(i)));
    }
    std::vector<int> counts(blocks, recipe_.operations / (2 * blocks));
    for (int i = counts[0] * blocks; i < recipe_.operations; ++i) ++counts[below(blocks)];

    std::vector<std::vector<jv::BufferId>> temporaries(blocks);
    for (int block = 0; block < blocks; ++block) {
      std::vector<jv::BufferId> in_scope;
      for (int other = 0; other < block; ++other) {
        if (dominates(other, block)) {
          in_scope.insert(in_scope.end(), temporaries[other].begin(), temporaries[other].end());
        }
      }
      auto const inherited = std::ssize(in_scope);
      std::vector<jv::BufferId> written;
      for (int i = 0; i < counts[block]; ++i) written.push_back(add_operation(ids_[block], in_scope));
      temporaries[block].assign(in_scope.begin() + inherited, in_scope.end());
      std::vector<jv::BlockId> next;
      for (int const to : shape[block].next) next.push_back(ids_[to]);
      if (next.size() == 1) builder_.jump(ids_[block], next[0]);
      if (next.size() > 1) builder_.branch(ids_[block], {pick(written.empty() ? states_ : written)}, next);
    }
    return builder_.build();
  }

 private:
  int below(int count) { return static_cast<int>(random_.integer(0, count - 1)); }
  double between(double low, double high) { return random_.real(low, high); }
  bool chance(double probability) { return between(0, 1) < probability; }
  jv::BufferId pick(std::vector<jv::BufferId> const& from) { return from[below(static_cast<int>(from.size()))]; }

  bool dominates(int first, int second) const {
    std::vector<bool> reached(recipe_.shape.size());
    for (std::vector<int> open{0}; !open.empty();) {
      int const block = open.back();
      open.pop_back();
      if (block == first || reached[block]) continue;
      reached[block] = true;
      open.insert(open.end(), recipe_.shape[block].next.begin(), recipe_.shape[block].next.end());
    }
    return !reached[second];
  }

  /// Loops make 3 to 50 trips, and a branch goes its first way 10% to 90% of the time.
  std::vector<double> frequencies() {
    std::vector<std::vector<double>> odds;
    for (Node const& node : recipe_.shape) {
      double left = 1;
      auto& own = odds.emplace_back();
      for (std::size_t i = 0; i < node.next.size(); ++i) {
        double const taken = node.decides_loop ? 1 - (1 / between(3, 50)) : between(0.1, 0.9);
        own.push_back(i + 1 == node.next.size() ? left : left * taken);
        left -= own.back();
      }
    }
    std::vector<double> visits(odds.size());
    std::vector<double> arriving(odds.size());
    for (arriving[0] = 1; *std::max_element(arriving.begin(), arriving.end()) > 1e-9;) {
      for (std::size_t block = 0; block < odds.size(); ++block) {
        double const flow = std::exchange(arriving[block], 0);
        visits[block] += flow;
        for (std::size_t i = 0; i < odds[block].size(); ++i) {
          arriving[recipe_.shape[block].next[i]] += flow * odds[block][i];
        }
      }
    }
    return visits;
  }

  /// 5 to 100 microseconds. Each further candidate is up to 60% slower and needs less workspace; the last needs none.
  std::vector<jv::GraphCandidate> candidates() {
    std::vector<jv::GraphCandidate> all;
    double time = 5 * std::pow(20, between(0, 1));
    double kibibytes = between(64, 1024);
    for (int i = 0; i < recipe_.candidates; ++i) {
      bool const last = i + 1 == recipe_.candidates;
      all.push_back({.id = "c" + std::to_string(i),
                     .time_us = time,
                     .share = std::min(1.0, between(0.1, 1.1)),
                     .workspace_bytes = last ? 0 : 1024 * static_cast<std::size_t>(kibibytes)});
      time *= between(1.05, 1.6);
      kibibytes *= between(0.2, 0.8);
    }
    return all;
  }

  /// It reads one or two buffers, most often temporaries that nothing has read yet, and writes a new temporary or
  /// updates a state. Returns what it writes.
  jv::BufferId add_operation(jv::BlockId block, std::vector<jv::BufferId>& in_scope) {
    std::string const name = std::to_string(added_++);
    jv::GraphOperation operation{
        .name = "op" + name, .candidates = candidates(), .side_effects = chance(recipe_.side_effects)};
    for (int reads = 1 + below(2); reads > 0; --reads) {
      std::vector<jv::BufferId> fresh = in_scope;
      std::erase_if(fresh, [&](jv::BufferId id) { return jv::detail::has(read_, id); });
      if (!in_scope.empty() && chance(0.5)) {
        operation.reads.push_back(pick(fresh.empty() ? in_scope : fresh));
      } else {
        operation.reads.push_back(pick(chance(0.7) ? states_ : inputs_));
      }
      read_.push_back(operation.reads.back());
    }
    if (chance(recipe_.setups)) {
      operation.candidates[0].setup = builder_.add(block, {.name = "setup" + name,
                                                           .reads = {pick(chance(0.3) ? states_ : inputs_)},
                                                           .writes = {builder_.temporary("prepared" + name)},
                                                           .candidates = candidates()});
    }
    bool const updates = chance(0.4);
    jv::BufferId const result = updates ? pick(states_) : builder_.temporary("t" + name);
    (updates ? operation.reads : in_scope).push_back(result);
    operation.writes = {result};
    builder_.add(block, operation);
    return result;
  }

  Recipe recipe_;
  jv::Random random_;
  jv::GraphBuilder builder_;
  std::vector<jv::BlockId> ids_;
  std::vector<jv::BufferId> inputs_;
  std::vector<jv::BufferId> states_;
  std::vector<jv::BufferId> read_;
  int added_ = 0;
};

/// Any control flow at all, loops with several entries included. Each block leads to the next, and some elsewhere too.
inline Shape any_shape(int blocks, unsigned seed) {
  jv::Random random{seed};
  Shape shape(blocks);
  for (int block = 0; block + 1 < blocks; ++block) {
    shape[block].next = {block + 1};
    auto const other = static_cast<int>(random.integer(0, blocks - 1));
    if (other != block + 1 && random.real() < 0.6) shape[block].next = {other, block + 1};
  }
  return shape;
}

inline jv::Graph graph(Recipe const& recipe, unsigned seed) { return Generator{recipe, seed}.make(); }

}  // namespace seeded
