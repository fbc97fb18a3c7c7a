#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tools/fit/smooth_model.hpp"

namespace jarnevon::detail {

/// Scores that are all below zero are taken as predicted times. Any others only say which candidate is preferred.
inline StartingPoint scorer_start(OperationInfo const& operation, Device const& device) {
  return {"the scorer", [&operation, device](Words workload) {
            std::vector<Word> call{workload.begin(), workload.end()};
            fill_open_fields(operation.fields, call);
            std::vector<std::optional<std::int64_t>> scores;
            std::optional<std::int64_t> best;
            for (int index = 0; index < operation.size(); ++index) {
              scores.emplace_back();
              if (operation.check(index, {call, device}).support)
                scores.back() = operation.score(index, {call, device}).value;
              best = std::max(best, scores.back());
            }
            std::vector<std::int32_t> costs;
            for (auto const& score : scores) {
              constexpr std::int32_t not_preferred = octave / 7;  // A tenth slower.
              costs.push_back(!score ? StartingPoint::unknown
                              : *best < 0
                                  ? cost_of(slowdown_of(-static_cast<double>(*score), -static_cast<double>(*best)))
                              : score == best ? 0
                                              : cost_of(not_preferred));
            }
            return costs;
          }};
}

/// The mean over other devices, whose timings are of the same `OperationInfo`.
inline StartingPoint borrowed_start(std::vector<Timings> others) {
  struct Lenders {
    std::vector<Timings> timings;
    std::vector<SmoothModel> models;
  };
  auto const lenders = std::make_shared<Lenders>(Lenders{std::move(others), {}});
  StartingPoint start{"measurements on ", [lenders](Words workload) {
                        auto const count = lenders->timings.front().candidates();
                        std::vector<std::int32_t> sums(count);
                        std::vector<std::int32_t> voices(count);
                        for (auto const& model : lenders->models) {
                          auto const costs = model.costs(workload);
                          for (std::size_t place = 0; place < costs.size(); ++place) {
                            sums[model.candidates()[place]] += costs[place];
                            ++voices[model.candidates()[place]];
                          }
                        }
                        for (std::size_t i = 0; i < count; ++i)
                          sums[i] = voices[i] == 0 ? StartingPoint::unknown : sums[i] / voices[i];
                        return sums;
                      }};
  for (auto const& timings : lenders->timings) {
    auto const sample = spread_evenly(all_workloads(timings), 4096);
    lenders->models.emplace_back(timings, sample, choose_candidates(timings, sample), nullptr, 32);
    start.name += concat(lenders->models.size() > 1 ? " and " : "", timings.group.device);
    std::ranges::replace(start.name, ';', ',');  // It is stored as a field.
    for (auto const workload : sample)
      start.shapes.emplace_back(timings.words(workload).begin(), timings.words(workload).end());
  }
  return start;
}

/// Other devices if there are any, and otherwise the scorer of a compiled operation.
inline std::optional<StartingPoint> start_for(Timings const& timings, std::optional<Device> const& device,
                                              Table const* others) {
  auto elsewhere = others != nullptr ? timings_elsewhere(*others, *timings.operation) : std::vector<Timings>{};
  if (!elsewhere.empty()) return borrowed_start(std::move(elsewhere));
  if (timings.operation->imported || !device) return std::nullopt;
  return scorer_start(*timings.operation, *device);
}

}  // namespace jarnevon::detail
