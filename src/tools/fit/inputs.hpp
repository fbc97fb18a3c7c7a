#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/table/detail/classes/model.hpp>
#include <jarnevon/table/detail/classes/ranker.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/fit/reach.hpp"

namespace jarnevon::detail {

/// A workload's words, followed by the features that its operation offers.
using Observed = std::vector<Word>;

inline Observed observe(OperationInfo const& operation, Words workload, Hints hints = Hints::kept) {
  auto const words = input_words(operation, workload, hints);
  return {words.begin(), words.begin() + static_cast<std::ptrdiff_t>(input_count(operation))};
}

/// Decides which fields the trees read, and computes their features as look-up will.
class Inputs {
 public:
  Inputs(OperationInfo const& operation, std::vector<Observed> const& observations) : operation_(&operation) {
    choose_inputs(observations);
    model_.reach.resize(model_.numbers * octave_count);
    for (std::size_t i = 0; i < model_.numbers; ++i) units_.push_back(unit_of(observations, i));
  }

  /// Classes with these inputs and no trees, which answer near `observations`.
  ClassModel model_reaching(std::vector<Observed> const& observations) const {
    std::vector<OctavePoint> points;
    for (auto const& words : observations) {
      auto& point = points.emplace_back();
      for (std::size_t i = 0; i < model_.numbers; ++i) point.push_back(octave_of(slots_[i].level(words)));
    }
    auto model = model_;
    model.reach = fit_reach(std::move(points), operation().imported ? Fallback::overall_order : Fallback::scorer);
    return model;
  }

  InputSlots const& slots() const { return slots_; }

  /// What the classes see, in feature units.
  std::vector<std::uint32_t> features(Words observed) const {
    Features computed;  // NOLINT(*-member-init): only what is written is read.
    compute_features(model_.inputs(), slots_, observed, computed);
    std::vector<std::uint32_t> features(model_.inputs().feature_count());
    for (std::size_t i = 0; i < features.size(); ++i)
      features[i] = static_cast<std::uint32_t>(computed[i] / feature_unit);
    return features;
  }

  /// For trees that cut at random. A feature that stands twice gets two cuts.
  std::vector<std::uint32_t> smooth_features(Words observed) const {
    constexpr std::int32_t middle = 1 << 23;
    std::vector<std::uint32_t> features;
    std::array<std::int32_t, max_class_inputs> levels{};
    for (std::size_t i = 0; i < model_.numbers; ++i) {
      levels[i] = smooth_level(observed, i);
      features.insert(features.end(), 2, middle + levels[i]);
      if (!slots_[i].is_real) features.insert(features.end(), 2, alignment_of(observed[slots_[i].word]));
    }
    for (std::size_t i = 1; i < model_.paired; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        features.push_back(middle + levels[j] - levels[i]);
        features.push_back(middle + levels[j] + levels[i]);
      }
    }
    // Seeded mixtures of the sizes let a cut run at any angle.
    constexpr std::array powers{-2, -1, 0, 0, 0, 0, 1, 2};
    Random random;
    for (std::size_t mixture = 0; model_.paired > 1 && mixture < std::size_t{2} * model_.paired; ++mixture) {
      features.push_back(middle);
      for (std::size_t i = 0; i < model_.paired; ++i)
        features.back() += powers[random.bits() % powers.size()] * levels[i];
    }
    for (auto const& symbol : model_.symbols)
      features.push_back(observed[slots_[symbol.input].word] == symbol.word ? 1 : 0);
    return features;
  }

  /// The numbers that differ between the observations.
  std::vector<double> sizes(Words observed) const {
    std::vector<double> sizes;
    for (std::size_t i = 0; i < model_.paired; ++i) sizes.push_back(value_of(observed, i));
    return sizes;
  }

 private:
  OperationInfo const& operation() const { return *operation_; }

  double value_of(Words observed, std::size_t number) const {
    Word const word = observed[slots_[number].word];
    return word == absent_word ? 0 : slots_[number].is_real ? real_of(word) : static_cast<double>(word);
  }

  /// The logarithm of one more than a number, which keeps zero near the others.
  std::int32_t smooth_level(Words observed, std::size_t number) const {
    double const value =
        observed[slots_[number].word] == absent_word ? -1 : value_of(observed, number) / units_[number];
    return (level_of(1 + std::abs(value)) - level_of(1)) * (value < 0 ? -1 : 1);
  }

  static std::uint32_t alignment_of(Word word) { return std::countr_zero(static_cast<std::uint64_t>(word | 256)); }

  /// What counts as one: 1, or less for reals that are all small.
  double unit_of(std::vector<Observed> const& observations, std::size_t number) const {
    double largest = 0;
    for (auto const& observed : observations) largest = std::max(largest, std::abs(value_of(observed, number)));
    return slots_[number].is_real && largest > 0 ? std::min(largest / 1024, 1.0) : 1;
  }

  void choose_inputs(std::vector<Observed> const& observations) {
    constexpr std::size_t max_values = 32;  // A symbol with more is a name, which says nothing of other workloads.
    enum Use : std::uint8_t { varying, constant, symbolic, ignored };
    struct Input {
      Use use;
      std::size_t word;
      std::set<Word> values;
    };
    std::vector<Input> inputs;
    std::size_t used = 0;
    std::size_t symbols = 0;
    for (std::size_t word = 0; word < input_count(operation()); ++word) {
      auto const& field = input_field(operation(), word);
      std::set<Word> values;
      for (std::size_t i = 0; i < observations.size() && values.size() <= max_values; ++i) {
        values.insert(observations[i][word]);
      }
      if (!field.in_key() || values == std::set{absent_word}) continue;
      Use use = values.size() > 1 ? varying : constant;
      if (!field.is_number()) {
        use = values.size() <= max_values && symbols + values.size() <= max_class_symbols ? symbolic : ignored;
      }
      if (used == max_class_inputs) use = ignored;
      used += use != ignored ? 1 : 0;
      symbols += use == symbolic ? values.size() : 0;
      inputs.push_back({use, word, std::move(values)});
    }
    sort_by_key(inputs, [](Input const& input) { return input.use; });
    for (auto const& input : inputs) {
      auto const index = static_cast<std::uint32_t>(model_.names.size());
      model_.names.emplace_back(input_field(operation(), input.word).name);
      if (input.use == ignored) continue;
      slots_[index] = input_slot(operation(), input.word);
      ++(input.use == symbolic ? model_.symbolic : model_.numbers);
      if (input.use == varying && model_.paired < max_paired_numbers) ++model_.paired;
      if (input.use != symbolic) continue;
      for (auto const value : input.values) model_.symbols.push_back({value, index});
    }
  }

  OperationInfo const* operation_;
  ClassModel model_;
  InputSlots slots_ = {};
  std::vector<double> units_;  ///< For each number.
};

}  // namespace jarnevon::detail
