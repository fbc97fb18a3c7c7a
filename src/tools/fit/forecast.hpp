#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/context.hpp"
#include "tools/fit/held_out.hpp"

// What a table will do on shapes that nobody measured. A figure is from the very classes that are stored, fitted
// without the shapes that test them; it names what it is compared with; and it is left out when the rows cannot tell.
namespace jarnevon::tools {

/// The time of the baseline over that of the table's choice.
struct SpeedUp {
  double mean = 1;  ///< Geometric.
  double worst = 1;
  std::size_t shapes = 0;
  std::string over = {};  ///< "the untuned choice", or a candidate's id.
};

struct Forecast {
  std::optional<SpeedUp> speed_up = {};
  std::optional<double> efficiency = {};         ///< Against the fastest candidate that was timed, kept or not.
  std::optional<double> speed_up_of_calls = {};  ///< Of the total time on the tuned shapes, if their calls differ.
};

/// A sentence.
std::string describe(Forecast const& forecast);

struct ForecastRequest {
  std::vector<std::string> kept = {};  ///< The ids that pruning keeps; empty for all.
  /// The id to compare with. By default it is the scorer's choice or, if there is no scorer, the best single candidate.
  std::string baseline = {};
  Table const* others = nullptr;             ///< As for `fit`.
  std::map<std::string, double> calls = {};  ///< By workload; empty if all count alike.
};

/// For the table that `prune` would make of one group of a normalized table.
Forecast forecast(Context const& context, Table const& table, RowGroup const& group, ForecastRequest const& request);

/// Whether classes are worth storing, and why.
struct ClassVerdict {
  bool keeps_classes = true;
  Outcomes classes;
  Outcomes scorer;  ///< Empty if there is none.

  Outcomes const& outcomes() const { return keeps_classes ? classes : scorer; }
};

/// A scorer keeps deciding unless the classes clearly beat it.
ClassVerdict test_against_scorer(FitSource const& source);

/// `all` has the times of the candidates that `source` has dropped, too.
Forecast forecast_of(FitSource const& source, ClassVerdict const& verdict, Timings const& all,
                     std::string const& baseline);

}  // namespace jarnevon::tools
