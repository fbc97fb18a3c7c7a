#include "report.hpp"

#include <jarnevon/learn/detail/report.hpp>

#include "evaluate_study.hpp"
#include "inputs.hpp"
#include "prune_panel.hpp"

namespace jarnevon::cli {

using namespace detail;

int ReportCommand::run(Context const& context) const {
  auto const table = open_table(context, study.table);
  Html sections;
  for (auto const& [timings, evaluation, demand] : make_studies(context, table, study)) {
    auto const panels = report_panels(timings, evaluation ? &*evaluation : nullptr, demand);
    sections += report_section(timings, panels + pruning_panel(timings, demand));
  }
  if (study.profile.empty()) sections += summary_section({table.summary()});
  auto const name = study.table.substr(study.table.rfind('/') + 1);
  write_text(output, report_page("Jarnevon report: " + name, sections));
  return 0;
}

}  // namespace jarnevon::cli
