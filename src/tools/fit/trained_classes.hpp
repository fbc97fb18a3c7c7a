#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include <jarnevon/table/detail/classes/ranker.hpp>

#include "tools/fit/boosting.hpp"
#include "tools/fit/reach.hpp"
#include "tools/fit/slowdowns.hpp"

namespace jarnevon::detail {

/// The trees learn from at most this many workloads, evenly spread, so that fitting stays a matter of seconds.
inline constexpr std::size_t max_training_workloads = 16384;

/// Classes fitted to some workloads, which can rank others as look-up would.
class TrainedClasses {
 public:
  TrainedClasses(Timings const& timings, Subset workloads) : timings_(timings) {
    std::vector<std::size_t> sample;
    auto const kept = std::min(workloads.size(), max_training_workloads);
    for (std::size_t i = 0; i < kept; ++i) sample.push_back(workloads[i * workloads.size() / kept]);

    auto const everything = observe(workloads);
    choose_inputs(everything);
    measure_reach(everything);
    candidates_ = choose_candidates(timings, sample);
    for (int const index : candidates_) {
      model_.candidates.push_back({std::string{operation()[index].id}, operation()[index].revision});
    }
    Booster{make_examples(observe(sample)), model_}.run();
  }

  ClassModel const& model() const { return model_; }

  struct Verdict {
    std::vector<int> order;
    std::size_t first_leaf = 0;
  };

  /// Nothing if the classes decline.
  std::optional<Verdict> rank(Words words) const {
    ClassRanker ranker{model_.inputs(), model_.forest(), slots_};
    ranker.base_costs.fill(unranked_cost);
    for (std::size_t place = 0; place < candidates_.size(); ++place) {
      ranker.base_costs[place] = model_.candidates[place].base_cost;
    }
    Features features{};
    if (!ranker.place(operation(), words, features)) return std::nullopt;
    auto order = ranker.order(features);
    Verdict verdict{{}, order.first_leaf()};
    for (auto next = order.take(); next.cost != unranked_cost; next = order.take()) {
      verdict.order.push_back(candidates_[next.place]);
    }
    return verdict;
  }

 private:
  struct Observation {
    std::size_t workload;
    std::vector<Word> words;
  };
  using Observations = std::vector<Observation>;

  OperationInfo const& operation() const { return *timings_.operation; }

  /// A workload that was measured with hints also counts without them, so that callers who give none are served.
  Observations observe(Subset workloads) const {
    Observations observations;
    auto const add = [&](std::size_t workload, Hints hints) {
      auto const words = input_words(operation(), timings_.words(workload), hints);
      observations.push_back(
          {workload, {words.begin(), words.begin() + static_cast<std::ptrdiff_t>(input_count(operation()))}});
    };
    for (auto const workload : workloads) {
      add(workload, Hints::kept);
      if (has_hints(operation(), timings_.words(workload))) add(workload, Hints::dropped);
    }
    return observations;
  }

  void choose_inputs(Observations const& observations) {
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
        values.insert(observations[i].words[word]);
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

  void measure_reach(Observations const& observations) {
    std::vector<OctavePoint> points;
    for (auto const& observation : observations) {
      auto& point = points.emplace_back();
      for (std::size_t i = 0; i < model_.numbers; ++i) point.push_back(octave_of(slots_[i].level(observation.words)));
    }
    model_.reach = fit_reach(std::move(points));
  }

  /// The fourth root spreads out the small slowdowns, among which the choice is made, and keeps the large ones from
  /// drowning them. Square roots are exact in IEEE arithmetic, so it is the same everywhere.
  static std::int32_t cost_of(std::int32_t slowdown) {
    constexpr std::int32_t noise = 30;  // Two percent.
    constexpr double scale = 887;       // The worst slowdown costs about 256 steps of a leaf.
    auto const root = [](std::int32_t level) { return static_cast<std::int32_t>(scale * std::sqrt(std::sqrt(level))); };
    return root(slowdown + noise) - root(noise);
  }

  Examples make_examples(Observations const& observations) const {
    Examples examples{observations.size(), (candidates_.size() + candidate_step - 1) / candidate_step * candidate_step};
    auto const inputs = model_.inputs();
    Features features{};
    for (auto const& observation : observations) {
      compute_features(inputs, slots_, observation.words, features);
      for (std::size_t i = 0; i < inputs.feature_count(); ++i) {
        examples.features.push_back(static_cast<std::uint32_t>(features[i] / feature_unit));
      }
      // A gap is a faint sign of a poor candidate, and a clear one in a table that kept only the winners.
      auto const measured = timings_.measured(observation.workload);
      auto const gap_weight = static_cast<std::int32_t>(std::max<std::size_t>(2, full_weight / (measured * measured)));
      double const best = timings_.best(observation.workload);
      for (int const candidate : candidates_) {
        double const time = timings_.time(observation.workload, candidate);
        examples.costs.push_back(cost_of(slowdown_of(time, best)));
        examples.weights.push_back(time == Timings::gap ? gap_weight : full_weight);
      }
      auto const padded = examples.costs.size() + examples.width - candidates_.size();
      examples.costs.resize(padded);
      examples.weights.resize(padded);
    }
    return examples;
  }

  Timings const& timings_;
  ClassModel model_;
  InputSlots slots_ = {};
  std::vector<int> candidates_;  ///< For each candidate.
};

}  // namespace jarnevon::detail
