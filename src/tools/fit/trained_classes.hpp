#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/fit/nearby_shapes.hpp"
#include "tools/fit/smooth_model.hpp"

namespace jarnevon::detail {

/// The trees learn from at most this many workloads, evenly spread, so that fitting stays a matter of seconds.
inline constexpr std::size_t max_training_workloads = 16384;

/// With fewer workloads than this, the trees also learn from invented ones, which a `SmoothModel` gives costs.
inline constexpr std::size_t enough_workloads = 600;

/// Those that were measured, and then those that the starting point likes best somewhere.
inline std::vector<int> candidates_to_rank(Timings const& timings, Subset workloads, StartingPoint const* start) {
  auto candidates = choose_candidates(timings, workloads);
  if (start == nullptr) return candidates;
  auto shapes = start->shapes;
  for (auto const workload : workloads) shapes.push_back(timings.call(workload));
  auto const nearby = nearby_shapes(*timings.operation, shapes, 256, 3 * octave, true);
  std::vector<int> wins(timings.candidates());
  for (auto const& shape : nearby) {
    auto const costs = start->costs(shape);
    for (std::size_t index = 0; index < costs.size(); ++index) wins[index] += costs[index] == 0 ? 1 : 0;
  }
  for (int const candidate : candidates) wins[candidate] = 0;
  while (candidates.size() < max_class_candidates) {
    auto const most = std::max_element(wins.begin(), wins.end());
    if (*most == 0) break;
    candidates.push_back(static_cast<int>(most - wins.begin()));
    *most = 0;
  }
  return candidates;
}

/// Classes fitted to some workloads, which can rank others as look-up would.
class TrainedClasses {
 public:
  TrainedClasses(Timings const& timings, Subset workloads, StartingPoint const* start = nullptr) : timings_(timings) {
    auto const sample = spread_evenly(workloads, max_training_workloads);
    if (workloads.size() >= enough_workloads) start = nullptr;
    candidates_ = candidates_to_rank(timings, sample, start);

    // A workload that was measured with hints also counts without them, so that callers who give none are served.
    auto const views_of = [&](Words workload) {
      std::vector<Observed> views{observe(operation(), workload)};
      if (has_hints(operation(), workload)) views.push_back(observe(operation(), workload, Hints::dropped));
      return views;
    };
    auto const add_views = [&](std::vector<Observed>& to, Words workload) {
      for (auto& view : views_of(workload)) to.push_back(std::move(view));
    };
    std::vector<Observed> known;
    for (auto const workload : workloads) add_views(known, timings.words(workload));
    for (auto const& shape : start != nullptr ? start->shapes : std::vector<std::vector<Word>>{})
      add_views(known, shape);
    auto const invented = invent(workloads, start);
    auto everything = known;
    for (auto const& shape : invented) add_views(everything, shape);
    inputs_.emplace(operation(), everything);
    model_ = inputs_->model_reaching(known);
    if (start != nullptr) model_.start = start->name;
    for (int const index : candidates_) {
      model_.candidates.push_back({std::string{operation()[index].id}, operation()[index].revision});
    }

    Examples examples{0, (candidates_.size() + candidate_step - 1) / candidate_step * candidate_step};
    auto const add = [&](Words workload, auto const& append_costs) {
      for (auto const& view : views_of(workload)) {
        inputs_->append_features(view, examples.features);
        append_costs();
        examples.costs.resize(++examples.count * examples.width);
        examples.weights.resize(examples.costs.size());
      }
    };
    for (auto const workload : sample) {
      add(timings.words(workload), [&] { SmoothModel::append_measured(timings, workload, candidates_, examples); });
    }
    if (!invented.empty()) {
      SmoothModel const smooth{timings, workloads, candidates_, start};
      for (auto const& shape : invented) {
        auto const costs = smooth.costs(shape);
        add(shape, [&] {
          examples.costs.insert(examples.costs.end(), costs.begin(), costs.end());
          examples.weights.resize(examples.costs.size(), full_weight);
        });
      }
    }
    Booster{examples, model_}.run();
  }

  ClassModel const& model() const { return model_; }

  struct Verdict {
    std::vector<int> order;
    std::size_t first_leaf = 0;
  };

  /// Nothing if the classes decline.
  std::optional<Verdict> rank(Words words) const {
    ClassRanker ranker{model_.inputs(), model_.forest(), inputs_->slots()};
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
  OperationInfo const& operation() const { return *timings_.operation; }

  std::vector<std::vector<Word>> invent(Subset workloads, StartingPoint const* start) const {
    if (workloads.size() >= enough_workloads) return {};
    std::vector<std::vector<Word>> shapes;
    for (auto const workload : workloads)
      shapes.emplace_back(timings_.words(workload).begin(), timings_.words(workload).end());
    auto const most =
        std::min<std::size_t>(500 + 60 * (shapes.size() + (start != nullptr ? start->shapes.size() : 0)), 3000);
    if (start == nullptr) return nearby_shapes(operation(), shapes, std::min(80 * shapes.size(), most), octave, false);
    if (start->shapes.empty()) return nearby_shapes(operation(), shapes, most, 3 * octave / 2, true);
    shapes.insert(shapes.end(), start->shapes.begin(), start->shapes.end());
    if (shapes.size() < most) {
      auto const nearby = nearby_shapes(operation(), shapes, most - shapes.size(), octave, false);
      shapes.insert(shapes.end(), nearby.begin(), nearby.end());
    }
    return shapes;
  }

  Timings const& timings_;
  std::optional<Inputs> inputs_;
  ClassModel model_;
  std::vector<int> candidates_;  ///< In the order of the model's.
};

}  // namespace jarnevon::detail
