#pragma once

#include <algorithm>
#include <string>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/core/detail/workload_text.hpp>

namespace jarnevon::detail {

/// The whole reason for a choice, in one line.
JARNEVON_COLD inline std::string explain(OperationInfo const& operation, Choice const& choice) {
  std::string text = choice.reason;
  if (choice.source == Source::measured && choice.score != 0) {
    text += concat(" (", format_fixed(static_cast<double>(-choice.score) / 1000, 3), " us)");
  }
  if (auto const [workloads, permille] = choice.evidence; choice.source == Source::classes) {
    text += concat(" (a class of ", std::to_string(workloads),
                   permille == 0 ? ", untested"
                                 : concat(", where the favourite is expected to reach ",
                                          format_fixed(permille / 10.0, 1), "% of the best speed"),
                   ")");
  }
  if (choice.passed_over_because != nullptr) {
    auto const favourite =
        choice.passed_over == no_candidate ? "the table's favourite" : operation[choice.passed_over].id;
    text += concat("; passed over ", favourite, ": ", choice.passed_over_because);
  }
  return text;
}

JARNEVON_COLD inline std::string list_refusals(OperationInfo const& operation, Query const& query) {
  char const* const excluded = operation.imported ? "it is banned, failed, or has never run with this call's names"
                                                  : "it is banned, or failed when it was measured";
  std::string text;
  for (int index = 0; index < operation.size(); ++index) {
    auto const support = operation.check(index, query).support;
    text += concat("  ", operation[index].id, ": ", support ? excluded : support.refusal, "\n");
  }
  return text;
}

JARNEVON_DEFINITION std::string trace(OperationInfo const& operation, Query const& query, Choice const& choice) {
  auto text = concat("operation ", operation.name, "\n");
  if (choice.index == no_candidate) {
    bool const each_refused = choice.source != Source::pinned && operation.accepts(query.words);
    return concat(text, "error     ", explain(operation, choice), "\n",
                  each_refused ? list_refusals(operation, query) : "");
  }
  auto const id = operation[choice.index].id;
  text += concat("strategy  ", operation.imported ? id : strategy_of(id), "\n", "reason    ", name_of(choice.source),
                 ": ", explain(operation, choice), "\n");
  auto details = operation.imported ? Details{} : operation.scorer.details(choice.index, query);
  if (choice.workspace_bytes > 0) {
    details.push_back({"workspace_bytes", static_cast<std::int64_t>(choice.workspace_bytes)});
  }
  for (auto const& detail : details) {
    std::string name{detail.name};
    std::replace(name.begin(), name.end(), '_', ' ');
    text += concat("  ", name, " ", detail.symbol.empty() ? std::to_string(detail.value) : std::string{detail.symbol},
                   "\n");
  }
  return text;
}

}  // namespace jarnevon::detail
