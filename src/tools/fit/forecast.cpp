#include "tools/fit/forecast.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace jarnevon::tools {

namespace {

/// Whether the mean gain is above its standard error, and above what a few lucky workloads could give.
bool clearly_beats(Outcomes const& own, Outcomes const& rival) {
  constexpr std::int64_t luck = octave / 2;
  std::int64_t count = 0;
  std::int64_t sum = 0;
  std::int64_t squares = 0;
  for (std::size_t workload = 0; workload < own.size(); ++workload) {
    if (!own[workload]) continue;
    std::int64_t const gain =
        std::clamp(slowdown_of(*rival[workload]) - slowdown_of(*own[workload]), -worst_slowdown, worst_slowdown);
    ++count;
    sum += gain;
    squares += gain * gain;
  }
  return sum > luck && sum * sum > squares - sum * sum / count;
}

/// What a program would choose without a table.
class Baseline {
 public:
  Baseline(Timings const& timings, std::optional<Device> const& device, std::string const& id)
      : timings_(timings), device_(id.empty() ? device : std::nullopt) {
    if (!id.empty()) {
      fixed_ = timings.operation->find(id);
    } else if (timings.operation->imported) {
      fixed_ = overall_order(timings, all_workloads(timings)).front();
    }
  }

  std::string name() const {
    return fixed_ != no_candidate ? std::string{(*timings_.operation)[fixed_].id} : "the untuned choice";
  }

  double time(std::size_t workload) const {
    return timings_.time(workload,
                         device_ ? timings_.operation->best({timings_.call(workload), *device_}, {}).index : fixed_);
  }

 private:
  Timings const& timings_;
  std::optional<Device> device_;
  int fixed_ = no_candidate;
};

/// Fewer tell nothing of other shapes.
constexpr std::size_t fewest_judged = 3;

/// A tuner drops a candidate where it is poor. So if many shapes lack a time that is needed, the rest would flatter.
std::optional<SpeedUp> speed_up_of(std::vector<double> const& ratios, std::size_t tested, std::string over) {
  if (ratios.size() < fewest_judged || 5 * ratios.size() < 4 * tested) return std::nullopt;
  double logs = 0;
  for (double const ratio : ratios) logs += std::log(ratio);
  return SpeedUp{std::exp(logs / static_cast<double>(ratios.size())), std::ranges::min(ratios), ratios.size(),
                 std::move(over)};
}

/// A tuned shape is served by its fastest row. Nothing if a called one lacks a time of the baseline.
std::optional<double> speed_up_of_calls(Timings const& kept, Timings const& all, Baseline const& baseline,
                                        std::map<std::string, double> const& calls) {
  double before = 0;
  double after = 0;
  for (std::size_t at = 0; at < kept.size(); ++at) {
    auto const called = calls.find(kept.workloads[at]);
    if (called == calls.end()) continue;
    double const time = baseline.time(all.find(called->first));
    if (!Timings::is_time(time)) return std::nullopt;
    before += called->second * time;
    after += called->second * kept.best(at);
  }
  return after > 0 ? std::optional{before / after} : std::nullopt;
}

/// One kernel leaves the classes nothing to choose.
ClassVerdict verdict_on_one(Timings const& kept, Timings const& all, int candidate) {
  ClassVerdict verdict;
  for (auto const& workload : kept.workloads)
    verdict.classes.emplace_back(outcome_of(all, all.find(workload), std::array{candidate}));
  return verdict;
}

}  // namespace

ClassVerdict test_against_scorer(FitSource const& source) {
  ClassVerdict verdict{.classes = cross_validate_classes(source), .scorer = {}};
  if (!source.device) return verdict;
  verdict.scorer = test_scorer(source, verdict.classes);
  auto const scorer = mean_efficiency(verdict.scorer);
  if (!scorer || source.start->is_borrowed()) return verdict;
  // With nothing to hold out, only a clear miss counts against the scorer.
  constexpr double clear_miss = 0.9;
  verdict.keeps_classes =
      mean_efficiency(verdict.classes) ? clearly_beats(verdict.classes, verdict.scorer) : *scorer < clear_miss;
  return verdict;
}

Forecast forecast_of(FitSource const& source, ClassVerdict const& verdict, Timings const& all,
                     std::string const& baseline_id) {
  if (!mean_efficiency(verdict.classes)) return {};
  Baseline const baseline{all, source.device, baseline_id};
  Outcomes outcomes;
  std::vector<double> ratios;
  for (std::size_t at = 0; at < source.timings.size(); ++at) {
    auto const& outcome = verdict.outcomes()[at];
    auto const workload = all.find(source.timings.workloads[at]);
    if (!outcome || !all.has_rivals(workload)) continue;
    outcomes.emplace_back(outcome_of(all, workload, std::array{outcome->candidate}));
    double const chosen = all.time(workload, outcome->candidate);
    double const before = baseline.time(workload);
    if (outcome->is_first_choice && Timings::is_time(chosen) && Timings::is_time(before))
      ratios.push_back(before / chosen);
  }
  if (outcomes.size() < fewest_judged) return {};
  return {speed_up_of(ratios, outcomes.size(), baseline.name()), mean_efficiency(outcomes)};
}

Forecast forecast(Context const& context, Table const& table, RowGroup const& group, ForecastRequest const& request) {
  auto const all = timings_of(table, group, context.known_operations());
  std::vector<bool> dropped(all.candidates(), !request.kept.empty());
  for (auto const& id : request.kept) {
    if (int const index = all.operation->find(id); index != no_candidate) dropped[index] = false;
  }
  FitSource source{table, all.only([&](std::size_t, int candidate) { return !dropped[candidate]; }), request.others};
  source.dropped = std::move(dropped);
  if (source.start)
    std::erase_if(source.start->candidates, [&](int candidate) { return source.is_dropped(candidate); });
  auto const verdict = request.kept.size() == 1
                           ? verdict_on_one(source.timings, all, all.operation->find(request.kept.front()))
                           : test_against_scorer(source);
  auto forecast = forecast_of(source, verdict, all, request.baseline);
  forecast.speed_up_of_calls =
      speed_up_of_calls(source.timings, all, {all, source.device, request.baseline}, request.calls);
  return forecast;
}

std::string describe(Forecast const& forecast) {
  if (!forecast.efficiency) return "The rows cannot tell how well unmeasured shapes are served.";
  auto const efficiency = concat("an expected efficiency of ", format_fixed(*forecast.efficiency, 3),
                                 " against the fastest that was timed.");
  if (!forecast.speed_up) return "Shapes that were held out of the fit show " + efficiency;
  auto const of_calls =
      forecast.speed_up_of_calls
          ? concat(" There every shape counts alike. By the profile's calls, the speed-up on the tuned shapes is ",
                   format_fixed(*forecast.speed_up_of_calls, 3), "x.")
          : "";
  auto const& [mean, worst, shapes, over] = *forecast.speed_up;
  return concat("On ", std::to_string(shapes), " shapes that were held out of the fit, the speed-up over ", over,
                " is ", format_fixed(mean, 3), "x on average and ", format_fixed(worst, 3), "x at worst, with ",
                efficiency, of_calls);
}

}  // namespace jarnevon::tools
