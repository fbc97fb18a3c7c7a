#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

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
    model.reach = fit_reach(std::move(points));
    return model;
  }

  InputSlots const& slots() const { return slots_; }
  std::size_t feature_count() const { return model_.inputs().feature_count(); }

  /// In feature units.
  void append_features(Words observed, std::vector<std::uint32_t>& to) const {
    Features features{};
    compute_features(model_.inputs(), slots_, observed, features);
    for (std::size_t i = 0; i < feature_count(); ++i)
      to.push_back(static_cast<std::uint32_t>(features[i] / feature_unit));
  }

  /// For trees that cut at random. Each size counts as its logarithm plus one's, which keeps zero near the others, and
  /// seeded mixtures of the sizes let a cut run at any angle.
  void append_smooth_features(Words observed, bool with_alignment, std::vector<std::uint32_t>& to) const {
    constexpr std::int32_t middle = 1 << 23;
    std::vector<std::int32_t> levels;
    for (std::size_t i = 0; i < model_.numbers; ++i) {
      double const value = observed[slots_[i].word] == absent_word ? -1 : value_of(observed, i) / units_[i];
      levels.push_back((level_of(1 + std::abs(value)) - level_of(1)) * (value < 0 ? -1 : 1));
      to.insert(to.end(), 4, middle + levels.back());  // A feature that stands several times is drawn more often.
      if (with_alignment) to.push_back(std::countr_zero(static_cast<std::uint64_t>(observed[slots_[i].word] | 256)));
    }
    for (std::size_t i = 1; i < model_.paired; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        to.push_back(middle + levels[j] - levels[i]);
        to.push_back(middle + levels[j] + levels[i]);
      }
    }
    Random random;
    for (std::size_t mixture = 0; model_.paired > 1 && mixture < 2 * model_.paired; ++mixture) {
      std::int32_t sum = middle;
      for (std::size_t i = 0; i < model_.paired; ++i)
        sum += static_cast<std::int32_t>(random.integer(-2, 2)) * levels[i];
      to.push_back(sum);
    }
    for (auto const& symbol : model_.symbols)
      to.insert(to.end(), 2, observed[slots_[symbol.input].word] == symbol.word ? 1 : 0);
    to.push_back(0);  // There is always a feature.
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
      if (field.kind == FieldKind::symbol || field.kind == FieldKind::boolean) {
        use = values.size() <= max_values && symbols + values.size() <= max_class_symbols ? symbolic : ignored;
      }
      if (used == max_class_inputs) use = ignored;
      used += use != ignored ? 1 : 0;
      symbols += use == symbolic ? values.size() : 0;
      inputs.push_back({use, word, std::move(values)});
    }
    std::ranges::stable_sort(inputs, {}, &Input::use);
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
