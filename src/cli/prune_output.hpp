#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <jarnevon/learn/detail/next_shapes.hpp>
#include <jarnevon/optimize/detail/portfolio/prune.hpp>

#include "output.hpp"

namespace jarnevon::cli {

inline Json portfolio_json(detail::portfolio::Request const& request, detail::portfolio::Portfolio const& result) {
  using detail::portfolio::Objective;
  auto const or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  auto const& audit = result.audit;
  Json json;
  json["operation"] = request.targets.front().timings.group.operation;
  json["objective"] = request.objective == Objective::time ? "time" : "geomean";
  json["keep"] = result.keep;
  json["efficiency"] = result.efficiency;
  json["bound"] = result.bound;
  json["optimal"] = result.optimal;
  json["gap"] = result.gap();
  if (result.fewest) json["fewest"] = *result.fewest;
  if (!request.kernels.empty()) json["bytes"] = audit.bytes;
  json["greedy"] = or_null(result.greedy);
  json["most_wins"] = or_null(result.most_wins);
  json["worst"] = audit.worst;
  json["untimed"] = audit.untimed;
  json["devices"] = Json::array();
  for (std::size_t i = 0; i < request.targets.size(); ++i) {
    json["devices"][i]["device"] = request.targets[i].timings.group.device;
    json["devices"][i]["efficiency"] = audit.targets[i].efficiency(request.objective);
  }
  json["curve"] = Json::array();
  for (auto const& point : result.curve) {
    auto& entry = json["curve"].emplace_back();
    entry["keep"] = point.keep;
    entry["efficiency"] = point.efficiency;
    entry["bound"] = point.bound;
  }
  return json;
}

inline void print_portfolio(std::ostream& out, detail::portfolio::Request const& request,
                            detail::portfolio::Portfolio const& result) {
  using namespace detail;
  using Rows = std::vector<std::vector<std::string>>;
  auto const figure = [](std::optional<double> value) {
    return value ? format_fixed(*value, 6) : "breaks a constraint";
  };
  auto const& audit = result.audit;
  for (auto const& target : request.targets) out << describe(target.timings) << '\n';

  Rows members{{"keep", "serves"}};
  for (auto const& id : result.keep) {
    auto const served = audit.calls_served.find(id);
    members.push_back({id, format_percent(served == audit.calls_served.end() ? 0 : served->second / audit.all.calls)});
  }
  out << '\n';
  print_columns(out, members);

  Rows figures{{"efficiency", figure(result.efficiency),
                request.objective == portfolio::Objective::time ? "of total time" : "geometric mean"},
               {"bound", figure(result.bound),
                result.optimal ? "proved optimal"
                               : concat("not proved optimal: the gap is ", format_fixed(100 * result.gap(), 3), "%")},
               {"greedy", figure(result.greedy)},
               {"most wins", figure(result.most_wins)},
               {"worst hot shape", figure(audit.worst), audit.worst_workload}};
  if (result.fewest) {
    figures.push_back(
        {"fewest", std::to_string(*result.fewest), "no smaller set reaches " + format_real(*request.efficiency)});
  }
  if (!request.kernels.empty()) figures.push_back({"bytes", std::to_string(audit.bytes)});
  if (audit.untimed > 0) {
    figures.push_back({"untimed", std::to_string(audit.untimed), "workloads, each charged its slowest time"});
  }
  for (std::size_t i = 0; request.targets.size() > 1 && i < request.targets.size(); ++i) {
    figures.push_back({concat("on ", request.targets[i].timings.group.device),
                       figure(audit.targets[i].efficiency(request.objective))});
  }
  out << '\n';
  print_columns(out, figures);

  Rows curve{{"K", "efficiency", "bound"}};
  for (auto const& point : result.curve) {
    curve.push_back({std::to_string(point.keep), figure(point.efficiency), figure(point.bound),
                     point.keep == result.keep.size() ? "<" : ""});
  }
  if (result.curve.empty()) return;
  out << '\n';
  print_columns(out, curve);
}

}  // namespace jarnevon::cli
