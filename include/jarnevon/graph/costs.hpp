#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/core/detail/operation/catalog.hpp>
#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/graph/graph.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>
#include <jarnevon/table/load.hpp>

namespace jarnevon {

/// Gives graph operations the candidates of a selectable operation, with times from tables or else from its scorers.
/// It selects when the graph is built, and submits nothing.
class GraphCosts {
 public:
  explicit GraphCosts(Device const& device, std::vector<LoadedTable> tables = {})
      : device_(device), tables_(std::move(tables)) {}

  /// `operation`, with the candidates of `Op` that serve the workload.
  template <class Op>
  [[nodiscard]] GraphOperation of(detail::WorkloadOf<Op> const& workload, GraphOperation operation,
                                  Requirements const& requirements = {}) const {
    return of(detail::operation_info<Op>, detail::encode(workload), std::move(operation), requirements);
  }

  /// For the library.
  [[nodiscard]] GraphOperation of(detail::OperationInfo const& info, detail::Words workload, GraphOperation operation,
                                  Requirements const& requirements) const {
    std::string const where = "operation " + detail::in_quotes(operation.name) + ": ";
    if (Support const accepted = info.accepts(workload); !accepted) throw InputError(where + accepted.refusal);
    detail::Query const query{workload, device_, requirements};
    operation.kind = info.name;
    operation.workload = detail::format_workload(info.fields, workload);
    operation.revision = revision(info);
    operation.fields = info.fields;

    // Measured and modelled times do not compare. Beside measured candidates, another is offered only to save
    // workspace, and counts as no faster than any of them.
    double slowest_measured = 0;
    std::size_t least_measured = SIZE_MAX;
    for (Ranked const& ranked : rank(info, query, where)) {
      bool const measured = ranked.source == Source::measured;
      if (!measured && ranked.workspace_bytes >= least_measured) continue;
      int const index = info.find(ranked.id);
      double const time_us =
          static_cast<double>(measured ? ranked.score : info.scorer.score(index, query).value) / -1000;
      if (!measured && time_us <= 0 && slowest_measured == 0) {
        throw InputError(where + "the scores of " + operation.kind +
                         " are not times: tune it, or state its candidates");
      }
      operation.candidates.push_back({.id = std::string{ranked.id},
                                      .time_us = std::max(time_us, measured ? 0 : slowest_measured),
                                      .share = share(info.scorer.details(index, query)),
                                      .workspace_bytes = ranked.workspace_bytes});
      if (!measured) continue;
      slowest_measured = std::max(slowest_measured, time_us);
      least_measured = std::min(least_measured, ranked.workspace_bytes);
    }
    return operation;
  }

 private:
  [[nodiscard]] std::vector<Ranked> rank(detail::OperationInfo const& info, detail::Query const& query,
                                         std::string const& where) const {
    std::vector<PackedTable> packed;
    for (LoadedTable const& table : tables_) packed.push_back(table.packed());
    auto ranking = full_ranking(detail::Lookup{info, to_string(device_), packed}, query);
    if (ranking.ranked.empty()) {
      auto const reason = ranking.refused.empty() ? "the requested one does not exist" : ranking.refused[0].reason;
      throw InputError(detail::concat(where, "no candidate can run; for one, ", reason));
    }
    return std::move(ranking.ranked);
  }

  /// The fraction of the compute units that get a workgroup. A candidate that does not tell is taken to fill them all.
  [[nodiscard]] double share(Details const& details) const {
    std::int64_t const units = device_.compute_units;
    return static_cast<double>(std::clamp<std::int64_t>(details["workgroups"].value_or(units), 1, units)) /
           static_cast<double>(units);
  }

  [[nodiscard]] std::string revision(detail::OperationInfo const& info) const {
    std::uint64_t kernels = 0;
    for (detail::CandidateInfo const& candidate : info.candidates()) {
      // The first release's plans were made without this built-in candidate, and are no less right for it.
      if (candidate.id == "onesweep;radix_bits=8;workgroup_size=1024;bytes_per_thread=56;ballots=true") continue;
      kernels += detail::scramble(detail::hash_text(candidate.id) + candidate.revision);
    }
    return to_string(device_) + ' ' + std::to_string(kernels);
  }

  Device device_;
  std::vector<LoadedTable> tables_;
};

/// `operation`, where the candidates whose ids match `pattern` (with `*` and `?`) need the results of `setup`.
[[nodiscard]] inline GraphOperation with_setup(GraphOperation operation, OperationId setup,
                                               std::string_view pattern = "*") {
  for (GraphCandidate& candidate : operation.candidates) {
    if (detail::matches_pattern(pattern, candidate.id)) candidate.setup = setup;
  }
  return operation;
}

}  // namespace jarnevon
