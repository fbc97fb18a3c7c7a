#pragma once

#include <optional>
#include <string>
#include <vector>

#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct FitRequest {
  Table const* others = nullptr;  ///< Other devices' rows, normalized, as the starting point.
  std::string device = {};        ///< A device that gets classes from those even if it has no rows.
};

/// What became of one operation on one device. The efficiencies are on workloads that were held out.
struct Fitted {
  std::string description;
  std::string start = {};  ///< What the measurements corrected, if anything.
  bool has_classes = true;
  std::optional<double> efficiency = {};
  std::optional<double> with_half = {};  ///< With half of the workloads to learn from.
  std::optional<double> scorer = {};     ///< Of the scorer alone.
};

/// Replaces all classes of `table` with ones fitted to its rows, and leaves it normalized. An operation that the
/// program lacks is taken as its rows show it. A compiled one gets classes only if they beat its scorer.
///
/// The same rows give the same classes, on any machine.
std::vector<Fitted> fit(Context const& context, Table& table, FitRequest const& request = {});

/// A sentence on what decides for unmeasured shapes now, and how well.
std::string verdict_of(Fitted const& fitted);

/// A sentence on whether more shapes would help.
std::string outlook_of(Fitted const& fitted);

}  // namespace jarnevon::tools
