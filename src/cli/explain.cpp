#include "explain.hpp"

#include <jarnevon/table/detail/full_ranking.hpp>

#include "field_order.hpp"
#include "output.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

Json details_json(OperationInfo const& operation, Query const& query, Choice const& choice) {
  auto details = Json::object();
  if (choice.index == no_candidate || operation.imported) return details;
  for (auto const& item : operation.scorer.details(choice.index, query)) {
    bool const is_flag = item.symbol == "true" || item.symbol == "false";
    details[std::string{item.name}] = is_flag               ? Json(item.value != 0)
                                      : item.symbol.empty() ? Json(item.value)
                                                            : Json(item.symbol);
  }
  return details;
}

Json candidates_json(FullRanking const& ranking) {
  auto candidates = Json::array();
  for (auto const& entry : ranking.ranked) {
    candidates.push_back({{"id", entry.id},
                          {"supported", true},
                          {"source", name_of(entry.source)},
                          {"score", entry.score},
                          {"reason", entry.reason},
                          {"workspace_bytes", entry.workspace_bytes}});
  }
  for (auto const& entry : ranking.refused) {
    candidates.push_back({{"id", entry.id}, {"supported", false}, {"score", nullptr}, {"reason", entry.reason}});
  }
  return candidates;
}

void print_candidates(std::ostream& out, FullRanking const& ranking) {
  std::vector<std::vector<std::string>> rows{{"source", "score", "candidate"}};
  for (auto const& entry : ranking.ranked) {
    rows.push_back({std::string{name_of(entry.source)}, std::to_string(entry.score), std::string{entry.id}});
  }
  for (auto const& entry : ranking.refused) {
    rows.push_back({"refused", "", concat(entry.id, ": ", entry.reason)});
  }
  print_columns(out, rows);
}

}  // namespace

int ExplainCommand::run(Context const& context) const {
  Table rows;
  auto options = decision.open_tables(context, [&](Table const& table) { rows.add(table); });
  unify(rows);
  auto const subject = find_subject(context, rows, decision.operation, device);
  auto const& operation = *subject.operation;
  if (operation.imported && !decision.matrix.empty()) throw UsageError{"an imported operation does not read --matrix"};
  auto const words =
      operation.imported
          ? parse_fields(operation, decision.fields)
          : parse_problem(require_tunable(context, decision.operation), decision.fields, decision.matrix).words;
  Query const query{words, subject.device, decision.requirements.parse()};

  Engine engine{operation, subject.device, subject.device_name, std::move(options), process_environment()};
  auto const choice = engine.select(words, query.requirements);
  auto const ranking = full_ranking(engine.lookup(), query);

  bool const chosen = choice.index != no_candidate;
  std::string workload;
  // An imported name is only a hash by now, so show what was typed.
  for (auto const& field : decision.fields) workload += (workload.empty() ? "" : ";") + field;
  if (!operation.imported) workload = format_workload(operation.fields, words, Spelling::call);
  if (decision.json) {
    print_json(context.out, {{"operation", operation.name},
                             {"imported", operation.imported},
                             {"device", subject.device_name},
                             {"workload", workload},
                             {"id", chosen ? Json(operation[choice.index].id) : Json()},
                             {"source", name_of(choice.source)},
                             {"score", choice.score},
                             {"reason", explain(operation, choice)},
                             {"details", details_json(operation, query, choice)},
                             {"workspace_bytes", choice.workspace_bytes},
                             {"candidates", candidates_json(ranking)}});
  } else {
    context.out << trace(operation, query, choice) << '\n'
                << workload << " on " << subject.device_name << (operation.imported ? " (imported)\n" : "\n");
    if (chosen) print_candidates(context.out, ranking);
  }
  if (!chosen) context.notice(explain(operation, choice));
  return chosen ? 0 : 1;
}

}  // namespace jarnevon::cli
