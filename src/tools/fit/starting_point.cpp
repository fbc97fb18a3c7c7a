#include "tools/fit/starting_point.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/fit/smooth_model.hpp"

namespace jarnevon::detail {

namespace {

/// Scores that predict times give costs. Any others only say which candidate is preferred.
std::vector<float> costs_by_score(OperationInfo const& operation, Query const& query, std::span<int const> candidates) {
  constexpr std::int32_t not_preferred = octave / 7;  // A tenth slower.
  std::vector<std::optional<Score>> scores;
  std::optional<Score> best;
  for (int const index : candidates) {
    auto& score = scores.emplace_back();
    if (operation.check(index, query).support) score = operation.score(index, query);
    if (score && (!best || score->value > best->value)) best = score;
  }
  auto const slowdown = [&](std::optional<Score> const& score) {
    if (!score) return assumed_slowdown;
    if (score->value == best->value) return 0;
    return best->is_time && best->value < 0
               ? slowdown_of(-static_cast<double>(score->value), -static_cast<double>(best->value))
               : not_preferred;
  };
  std::vector<float> costs;
  for (auto const& score : scores) costs.push_back(cost_of(slowdown(score)));
  return costs;
}

/// A candidate's cost is the mean over the lenders that measured it.
std::vector<float> mean_costs(std::span<SmoothModel const> lenders, Words workload, std::span<int const> candidates) {
  std::vector<float> costs(candidates.size());
  std::vector<float> voices(candidates.size());
  for (auto const& lender : lenders) {
    auto const predicted = lender.costs(workload);
    for (std::size_t place = 0; place < candidates.size(); ++place) {
      auto const known = std::ranges::find(lender.candidates(), candidates[place]);
      if (known == lender.candidates().end()) continue;
      costs[place] += predicted[known - lender.candidates().begin()];
      ++voices[place];
    }
  }
  for (std::size_t place = 0; place < costs.size(); ++place)
    costs[place] = voices[place] == 0 ? cost_of(assumed_slowdown) : costs[place] / voices[place];
  return costs;
}

/// First those that the lenders together like best most often, and then those that are cheapest overall.
void sort_by_use(StartingPoint& start) {
  constexpr std::size_t asked = 256;
  std::map<int, std::pair<int, float>> standings;
  for (std::size_t at = 0; at < start.shapes.size(); at += 1 + start.shapes.size() / asked) {
    auto const costs = start.costs(start.shapes[at], start.candidates);
    --standings[start.candidates[std::ranges::min_element(costs) - costs.begin()]].first;
    for (std::size_t place = 0; place < costs.size(); ++place)
      standings[start.candidates[place]].second += costs[place];
  }
  sort_by_key(start.candidates, [&](int candidate) { return standings[candidate]; });
}

}  // namespace

StartingPoint scorer_start(OperationInfo const& operation, Device const& device) {
  return {"the scorer", [&operation, device](Words workload, std::span<int const> candidates) {
            std::vector<Word> call{workload.begin(), workload.end()};
            fill_open_fields(operation.fields, call);
            return costs_by_score(operation, {call, device}, candidates);
          }};
}

StartingPoint borrowed_start(std::vector<Timings> const& lenders) {
  constexpr std::size_t most_shapes = 2048;
  auto const models = std::make_shared<std::vector<SmoothModel>>();
  StartingPoint start{"measurements on ", [models](Words workload, std::span<int const> candidates) {
                        return mean_costs(*models, workload, candidates);
                      }};
  for (auto const& timings : lenders) {
    auto const sample = spread_evenly(all_workloads(timings), most_shapes);
    for (int const candidate : models->emplace_back(timings, sample, choose_candidates(timings, sample)).candidates()) {
      if (std::ranges::count(start.candidates, candidate) == 0) start.candidates.push_back(candidate);
    }
    for (auto const workload : sample)
      start.shapes.emplace_back(timings.words(workload).begin(), timings.words(workload).end());
    start.name += concat(models->size() > 1 ? " and " : "", timings.group.device);
  }
  std::ranges::replace(start.name, ';', ',');  // It is stored as a field.
  sort_by_use(start);
  return start;
}

}  // namespace jarnevon::detail
