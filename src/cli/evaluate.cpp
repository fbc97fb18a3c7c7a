#include "evaluate.hpp"

#include <iterator>
#include <map>

#include <jarnevon/core/detail/file.hpp>

#include "evaluate_study.hpp"
#include "inputs.hpp"
#include "output.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

Json efficiency_json(std::vector<double> efficiencies) {
  auto const workloads = efficiencies.size();
  auto const summary = summarise(std::move(efficiencies));
  return {{"geomean", summary.geomean}, {"p5", summary.p5}, {"min", summary.worst}, {"workloads", workloads}};
}

Json study_json(Study const& study) {
  auto const& timings = study.timings;
  Json json{{"operation", timings.group.operation},
            {"device", timings.group.device},
            {"workloads", timings.size()},
            {"folds", study.evaluation->folds},
            {"declined", study.evaluation->declined}};
  for (auto const& selector : study.evaluation->selectors) {
    auto& worst = (json[std::string{selector.name}] = efficiency_json(selector.efficiencies()))["worst"] =
        Json::array();
    for (auto const workload : selector.worst(listed_workloads)) {
      worst.push_back({{"workload", timings.workloads[workload]},
                       {"efficiency", selector.outcomes[workload].efficiency},
                       {"chosen", chosen_id(timings, selector.outcomes[workload])},
                       {"best", (*timings.operation)[timings.winner(workload)].id}});
    }
  }
  auto& next = json["measure_next"] = Json::array();
  for (auto const& shape : next_shapes(timings, *study.evaluation, study.demand, listed_workloads)) {
    next.push_back({{"workload", shape.workload}, {"reason", shape.reason}});
  }
  return json;
}

/// Each selector over all workloads, and then each operation and device.
Json studies_json(std::span<Study const> studies) {
  std::map<std::string, std::vector<double>> pooled;
  auto groups = Json::array();
  for (auto const& study : studies) {
    for (auto const& selector : study.evaluation->selectors) {
      std::ranges::copy(selector.efficiencies(), std::back_inserter(pooled[std::string{selector.name}]));
    }
    groups.push_back(study_json(study));
  }
  Json json;
  for (auto const& [name, efficiencies] : pooled) json[name] = efficiency_json(efficiencies);
  json["groups"] = std::move(groups);
  return json;
}

void print_worst(std::ostream& out, Timings const& timings, SelectorResult const& selector) {
  std::vector<std::vector<std::string>> rows{{"  efficiency", "workload", "chosen", "fastest"}};
  for (auto const workload : selector.worst(listed_workloads)) {
    auto const& outcome = selector.outcomes[workload];
    rows.push_back({"  " + format_fixed(outcome.efficiency, 4), timings.workloads[workload],
                    std::string{chosen_id(timings, outcome)},
                    std::string{(*timings.operation)[timings.winner(workload)].id}});
  }
  if (rows.size() > 1) print_columns(out << "\nworst choices of the " << selector.title() << '\n', rows);
}

void print_study(std::ostream& out, Study const& study) {
  auto const& evaluation = *study.evaluation;
  std::vector<std::vector<std::string>> rows{{"  selector", "geomean", "p5", "worst"}};
  for (auto const& selector : evaluation.selectors) {
    auto const summary = summarise(selector.efficiencies());
    rows.push_back({"  " + selector.title(), format_fixed(summary.geomean, 4), format_fixed(summary.p5, 4),
                    format_fixed(summary.worst, 4)});
  }
  print_columns(out << describe(study.timings) << ", " << evaluation.folds << " folds\n", rows);
  out << evaluation.headroom() << '\n';
  if (evaluation.declined > 0) out << "The classes declined " << evaluation.declined << " as too far from the rest.\n";

  if (auto const* const heuristic = evaluation.heuristic()) print_worst(out, study.timings, *heuristic);
  print_worst(out, study.timings, evaluation.classes());
  rows.clear();
  for (auto const& shape : next_shapes(study.timings, evaluation, study.demand, listed_workloads)) {
    rows.push_back({"  " + shape.workload, shape.reason});
  }
  if (!rows.empty()) print_columns(out << "\nworth measuring next\n", rows);
}

}  // namespace

int EvaluateCommand::run(Context const& context) const {
  auto const table = open_table(context, study.table);
  auto studies = make_studies(context, table, study);
  std::erase_if(studies, [&](Study const& each) {
    if (!each.evaluation) context.notice(describe(each.timings) + ": too few to hold one out");
    return !each.evaluation;
  });
  if (studies.empty()) {
    throw InputError{located(study.table, 0, "evaluation needs two workloads of one operation and device")};
  }
  if (json) {
    print_json(context.out, studies_json(studies));
  } else {
    for (auto const& each : studies) print_study(context.out << (&each == studies.data() ? "" : "\n"), each);
  }
  return 0;
}

}  // namespace jarnevon::cli
