#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tools/prune/portfolio/check.hpp"
#include "tools/prune/portfolio/curve.hpp"

namespace jarnevon::detail::portfolio {

struct Portfolio {
  Ids keep = {};
  double efficiency = 0;
  double bound = 1;  ///< No set within the budget does better; with a wanted efficiency, no set of this size.
  bool optimal = false;
  std::optional<std::size_t> fewest = {};  ///< No smaller set reaches the wanted efficiency.
  /// What the simple rules reach within the same budget. Empty if their set breaks a constraint.
  std::optional<double> greedy = {};
  std::optional<double> most_wins = {};
  std::vector<CurvePoint> curve = {};
  Audit audit = {};

  double gap() const { return bound / efficiency - 1; }
};

}  // namespace jarnevon::detail::portfolio
