#include "tools/tables/check.hpp"
#include <jarnevon/table/detail/classes/reader.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include <jarnevon/table/detail/file/read.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/shapes/profiles.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/tables/stale_classes.hpp"
#include "tools/tables/validate.hpp"

namespace jarnevon::tools {

namespace {

/// A host build cannot know which compiler a GPU's rows ought to have, so they do not age there.
std::string_view expected_toolchain(Row const& row, std::string_view own) {
  auto const device = find_device(row.device);
  auto const* const backend = !device                          ? ""
                              : device->vendor == Vendor::host ? "host"
                              : device->vendor == Vendor::amd  ? "hip"
                                                               : "cuda";
  return own.starts_with(backend) ? own : row.toolchain;
}

void check_rows(Context const& context, CheckRequest const& request, std::string const& path, Table const& table,
                Findings& findings) {
  auto const own_toolchain = context.platform().toolchain();
  for (auto const& row : table.rows()) {
    ++findings.rows;
    if (row.kind != RowKind::measured && row.kind != RowKind::buckets) continue;
    auto const* const tunable = context.find(row.operation);
    if (tunable == nullptr) {
      ++findings.unchecked;
      continue;
    }
    auto const verdict =
        validate(row, *tunable->operation,
                 request.toolchain.empty() ? expected_toolchain(row, own_toolchain) : request.toolchain);
    if (verdict.validity == Validity::invalid) findings.invalid.push_back(located(path, row.line, verdict.cause));
    if (row.status == RowStatus::wrong && verdict.validity != Validity::invalid &&
        bind_variant(*tunable->operation, variant_of(row)) != no_candidate) {
      findings.wrong.push_back(
          located(path, row.line, concat(row.candidate, " gave a wrong result for ", row.workload)));
    }
    if (verdict.validity != Validity::aged) continue;
    ++findings.aged;
    findings.aged_problems.insert(concat(row.operation, " ", row.workload, ": ", verdict.cause));
  }
}

void check_classes(Context const& context, std::string const& path, Table table, Findings& findings) {
  table.normalize();
  for (auto const& stored : read_classes(table)) {
    auto const* const tunable = context.find(stored.group.operation);
    auto const cause = why_stale(table, stored, tunable == nullptr ? nullptr : tunable->operation);
    if (cause.empty()) continue;
    findings.stale.push_back(located(path, stored.rows.front().line,
                                     concat("the classes of ", stored.group.operation, " on ", stored.group.device,
                                            ": ", cause, "; run `fit` again")));
  }
}

void check_coverage(Context const& context, CheckRequest const& request, Table const& table, Findings& findings) {
  auto const loaded = load_rows(table);
  auto const packed = loaded.packed();
  std::map<std::string, std::pair<Device, Lookup>> lookups;
  for (auto const& entry : open_profile(context, request.shapes, request.operation).hot(request.hot)) {
    auto const& shape = entry.first;
    auto const known = recognise(context, shape);
    if (!known) throw InputError{located(request.shapes, 0, concat(shape.workload, ": ", known.error()))};
    auto const& operation = *known->tunable->operation;
    if (!lookups.contains(shape.operation)) {
      auto const subject = find_subject(context, table, shape.operation, request.device);
      lookups.try_emplace(shape.operation, subject.device, Lookup{operation, subject.device_name, {&packed, 1}});
    }
    auto const& [device, lookup] = lookups.at(shape.operation);
    // A candidate that the tuner left out may come before the rows, so any place in the ranking counts.
    auto const ranked = full_ranking(lookup, {known->words, device}).ranked;
    if (std::any_of(ranked.begin(), ranked.end(), [](Ranked const& one) { return one.source == Source::measured; })) {
      continue;
    }
    findings.uncovered.push_back(
        concat(shape.operation, " ", shape.workload, " has no valid row for ", to_string(device)));
  }
}

}  // namespace

Findings check_tables(Context const& context, CheckRequest const& request) {
  Findings findings;
  Table all;
  for (auto const& path : request.paths) {
    auto const read = read_table(path);
    if (!read.error.empty()) findings.malformed.push_back(located(path, 0, read.error));
    for (auto const& fault : read.malformed) findings.malformed.push_back(located(path, fault.line, fault.cause));
    check_rows(context, request, path, read.table, findings);
    check_classes(context, path, read.table, findings);
    if (!request.shapes.empty()) all.add(read.table);
  }
  all.normalize();
  if (!request.shapes.empty()) check_coverage(context, request, all, findings);

  findings.passed = findings.invalid.empty() && findings.malformed.empty() && findings.stale.empty() &&
                    findings.uncovered.empty() &&
                    (findings.wrong.empty() || request.shapes.empty() || request.allow_wrong);
  return findings;
}

}  // namespace jarnevon::tools
