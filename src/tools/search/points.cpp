#include "tools/search/points.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/core/detail/sort.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

namespace {

/// Sorts a parameter's values, and renumbers its points to match.
void put_in_order(Points::Parameter& parameter) {
  auto const& values = parameter.values;
  std::vector<std::pair<double, std::string_view>> keys;
  for (auto const value : values) {
    auto const number = parse_number<double>(value);
    parameter.is_number = parameter.is_number && (value.empty() || (number && std::isfinite(*number)));
    keys.emplace_back(number && std::isfinite(*number) ? *number : -HUGE_VAL, value);
  }
  auto sorted = keys;
  sort_by(sorted, std::less{});
  std::vector<int> places;
  for (auto const& key : keys)
    places.push_back(static_cast<int>(std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin()));
  for (auto& place : parameter.of_point) place = places[place];
  for (std::size_t i = 0; i < sorted.size(); ++i) parameter.values[i] = sorted[i].second;
}

}  // namespace

Points points_of(std::span<std::string_view const> ids) {
  constexpr std::size_t most_parameters = 64;
  Points points{ids.size()};
  std::vector<std::map<std::string_view, int>> places;
  for (std::size_t point = 0; point < ids.size(); ++point) {
    for (auto rest = ids[point]; !rest.empty();) {
      auto value = take_until(rest, ';');
      auto const name = value.find('=') == std::string_view::npos ? "strategy" : take_until(value, '=');
      auto const index = static_cast<std::size_t>(std::ranges::find(points.parameters, name, &Points::Parameter::name) -
                                                  points.parameters.begin());
      if (index == most_parameters) throw InputError{"the candidates have more than 64 parameters"};
      if (index == points.parameters.size()) {
        points.parameters.push_back({name, {}, true, std::vector<int>(ids.size(), -1)});
        places.emplace_back();
      }
      auto& parameter = points.parameters[index];
      auto const [entry, is_new] = places[index].try_emplace(value, parameter.values.size());
      if (is_new) parameter.values.push_back(value);
      parameter.of_point[point] = entry->second;
    }
  }
  for (auto& parameter : points.parameters) {
    if (std::ranges::count(parameter.of_point, -1) > 0) {
      std::ranges::replace(parameter.of_point, -1, static_cast<int>(parameter.values.size()));
      parameter.values.emplace_back();
    }
    put_in_order(parameter);
  }
  std::erase_if(points.parameters, [](auto const& parameter) { return parameter.values.size() < 2; });
  return points;
}

}  // namespace jarnevon::tools
