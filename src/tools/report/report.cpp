#include "tools/report/report.hpp"

#include <string>

#include "tools/report/pruning_panel.hpp"

namespace jarnevon::tools {

std::string report(Context const& context, Table const& table, EvaluateRequest const& request) {
  Html sections;
  for (auto const& [timings, evaluation, demand, next] : evaluate(context, table, request)) {
    auto const panels = report_panels(timings, evaluation ? &*evaluation : nullptr, demand);
    sections += report_section(timings, panels + next_shapes_panel(next) + pruning_panel(timings, demand));
  }
  if (request.profile.empty()) sections += summary_section({table.summary()});
  return report_page("Jarnevon report: " + table.path.substr(table.path.rfind('/') + 1), sections);
}

}  // namespace jarnevon::tools
