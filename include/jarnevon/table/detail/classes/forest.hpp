#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/detail/classes/features.hpp>

// Walks the fitted trees.
namespace jarnevon::detail {

inline constexpr std::size_t class_trees = 12;  // As many as x86-64 has registers to walk at once.
inline constexpr std::size_t max_class_depth = 8;

/// What a leaf can charge a candidate: four leaves add up within a byte.
inline constexpr int max_leaf_cost = 63;

/// A candidate that costs this much is not ranked.
inline constexpr std::int16_t unranked_cost = 1023;

/// A test of one feature. Those above the threshold, which is in feature units, go right.
struct Split {
  std::uint32_t feature = 0;
  std::uint32_t threshold = 0;
};

inline constexpr std::uint32_t max_threshold = (1U << 24) - 1;

constexpr Node split_node(Split split, std::size_t left_child) {
  return Node{left_child} << 32 | Node{max_threshold - split.threshold} << 8 | split.feature;
}
constexpr Node leaf_node(std::size_t self, std::size_t costs_at) { return Node{self} << 32 | Node{costs_at} << 8; }

constexpr std::size_t feature_of(Node node) { return node % feature_unit; }
constexpr std::size_t left_child_of(Node node) { return node >> 32; }
constexpr std::size_t costs_of(Node leaf) { return static_cast<std::uint32_t>(leaf) >> 8; }
constexpr bool is_leaf(Node node) { return feature_of(node) == 0; }
constexpr Split split_of(Node node) {
  return {static_cast<std::uint32_t>(feature_of(node)), max_threshold - (static_cast<std::uint32_t>(node) >> 8)};
}
constexpr std::size_t child_of(Node node, Features const& features) {
  return left_child_of(node + features[feature_of(node)]);
}

struct ReachedLeaves {
  std::size_t first = 0;  ///< The node at which the first tree ends.
  std::array<std::uint8_t const*, class_trees> costs = {};
};

/// Walks all trees a level at a time and without branches, so that their loads overlap.
template <std::size_t... Tree>
JARNEVON_INLINE constexpr ReachedLeaves reach_leaves(ClassForest const& forest, Features const& features,
                                                     std::index_sequence<Tree...> /*trees*/) {
  Node const* const nodes = forest.nodes.data();
  std::array at{Tree...};
  // A leaf is its own child, so the first step needs no test.
  auto levels = static_cast<int>(forest.depth);
  do {
    ((at[Tree] = child_of(nodes[at[Tree]], features)), ...);
  } while (--levels > 0);
  return {at[0], {(forest.leaves.data() + costs_of(nodes[at[Tree]]))...}};
}

using CandidateCosts = std::array<std::int16_t, max_class_candidates>;

/// The candidates in the order that the trees give one workload, cheapest first; of equals, the first.
class ClassOrder {
 public:
  /// `base` is what each candidate costs before the trees are asked.
  JARNEVON_INLINE constexpr ClassOrder(ClassForest const& forest, CandidateCosts const& base, Features const& features)
      : size_(forest.padded_candidates()) {
    auto const leaves = reach_leaves(forest, features, std::make_index_sequence<class_trees>{});
    first_leaf_ = leaves.first;
    for (std::size_t block = 0; block < size_; block += candidate_block) add_block(leaves, base, block);
  }

  struct Entry {
    std::size_t place;
    int cost;  ///< `unranked_cost` once every candidate has been taken.
  };

  JARNEVON_INLINE constexpr Entry take() {
    Key best = last_key;
    for (std::size_t block = 0; block < size_; block += candidate_block) {
      Key least = last_key;
      for (std::size_t i = 0; i < candidate_block; ++i) least = std::min(least, keys_[block + i]);
      best = std::min(best, least);
    }
    auto const key = static_cast<std::size_t>(best - first_key);
    keys_[key % max_class_candidates] = last_key;
    return {key % max_class_candidates, static_cast<int>(key / max_class_candidates)};
  }

  /// The leaf of the first tree that the workload is in.
  constexpr std::size_t first_leaf() const { return first_leaf_; }

 private:
  /// A cost and its candidate, so that one minimum finds both. It is signed because SSE2 has no unsigned minimum.
  using Key = std::int16_t;
  static constexpr Key first_key = std::numeric_limits<Key>::min();
  static constexpr Key last_key = std::numeric_limits<Key>::max();

  JARNEVON_INLINE constexpr void add_block(ReachedLeaves const& reached, CandidateCosts const& base,
                                           std::size_t block) {
    auto const& leaves = reached.costs;
    std::array<Key, candidate_block>
        keys{};  // A local cannot alias the leaves, which lets the loop become vector code.
    for (std::size_t i = 0; i < candidate_block; ++i) {
      auto const four = [&](std::size_t tree) {
        return static_cast<std::uint8_t>(leaves[tree][block + i] + leaves[tree + 1][block + i] +
                                         leaves[tree + 2][block + i] + leaves[tree + 3][block + i]);
      };
      static_assert(class_trees == 12);
      auto const sum = static_cast<std::int16_t>(base[block + i] + four(0) + four(4) + four(8));
      auto const cost = sum < unranked_cost ? sum : unranked_cost;
      keys[i] = static_cast<Key>(cost * int{max_class_candidates} + empty_keys[block + i]);
    }
    for (std::size_t i = 0; i < candidate_block; ++i) keys_[block + i] = keys[i];
  }

  JARNEVON_LOCAL static constexpr auto empty_keys = [] {
    std::array<Key, max_class_candidates> keys{};
    for (std::size_t place = 0; place < max_class_candidates; ++place) {
      keys[place] = static_cast<Key>(first_key + static_cast<int>(place));
    }
    return keys;
  }();

  std::array<Key, max_class_candidates> keys_;  // Only the blocks in use are written.
  std::size_t size_;
  std::size_t first_leaf_ = 0;
};

}  // namespace jarnevon::detail
