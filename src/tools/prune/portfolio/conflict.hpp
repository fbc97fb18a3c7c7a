#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <jarnevon/optimize/detail/cbc.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>

#include "tools/prune/portfolio/formulation.hpp"

// Why no set meets a request.
namespace jarnevon::detail::portfolio {

inline std::string count_candidates(std::size_t count) {
  return concat(std::to_string(count), count == 1 ? " candidate" : " candidates");
}

inline std::string describe(Budget const& budget) {
  return concat(budget.keep ? count_candidates(*budget.keep) : "", budget.keep && budget.bytes ? " and " : "",
                budget.bytes ? concat(std::to_string(*budget.bytes), " bytes") : "");
}

/// What the model's constraints take, if that is provably more than the budget.
inline std::optional<Budget> shortfall(Model const& model, Budget const& budget, Deadline const& deadline) {
  auto const least = [&](Minimise minimise, Budget const& within) {
    auto const solution = milp::solve(Formulation{model, {within, minimise}}.program(), {.seconds = deadline.left()});
    return static_cast<std::uint64_t>(std::clamp(std::ceil(solution.bound - 1e-4), 0.0, 0x1p62));
  };
  if (budget.keep) {
    if (auto const count = least(Minimise::candidates, {}); count > *budget.keep) return Budget{.keep = count};
  }
  if (!budget.bytes) return std::nullopt;
  if (auto const bytes = least(Minimise::bytes, {budget.keep}); bytes > *budget.bytes) return Budget{.bytes = bytes};
  return std::nullopt;
}

/// Adds the constraints to the budget kind by kind, and names the first that does not fit.
inline std::string name_conflict(Model const& model, Request const& request, Deadline const& deadline) {
  auto const blame = [&](std::string const& cause, Budget const& needed, std::string const& detail) {
    return concat(cause, " takes at least ", describe(needed), ", but the budget is ", describe(request.budget),
                  detail);
  };
  std::string required;
  for (int const member : model.required) required += concat(required.empty() ? ": " : ", ", model.ids[member]);
  Model relaxed = model;
  relaxed.needs.clear();
  if (auto const needed = shortfall(relaxed, request.budget, deadline)) {
    return blame("keeping what is general or required", *needed, required);
  }
  for (auto const purpose : {Purpose::completeness, Purpose::floor}) {
    Need const* narrowest = nullptr;
    for (auto const& need : model.needs) {
      if (need.purpose != purpose) continue;
      relaxed.needs.push_back(need);
      if (narrowest == nullptr || need.options.size() < narrowest->options.size()) narrowest = &need;
    }
    auto const needed = narrowest != nullptr ? shortfall(relaxed, request.budget, deadline) : std::nullopt;
    if (!needed) continue;
    return blame(
        purpose == Purpose::floor ? concat("the floor of ", format_real(request.floor)) : "completeness", *needed,
        concat("; the narrowest choice is ", count_candidates(narrowest->options.size()), " for ", narrowest->name));
  }
  return concat("no set within the budget of ", describe(request.budget), " is complete",
                request.floor > 0 ? concat(" and meets the floor of ", format_real(request.floor)) : "");
}

}  // namespace jarnevon::detail::portfolio
