#include <map>

#include <jarnevon/table/detail/lookup.hpp>
#include <jarnevon/table/detail/pack.hpp>
#include <jarnevon/table/detail/read.hpp>
#include <jarnevon/table/detail/stale_classes.hpp>
#include <jarnevon/table/detail/validate.hpp>

#include "inputs.hpp"
#include "output.hpp"
#include "profile_input.hpp"
#include "table.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

struct Findings {
  std::size_t rows = 0;
  std::size_t aged = 0;
  std::size_t unchecked = 0;  ///< Measured rows of operations that this program lacks.
  std::vector<std::string> invalid;
  std::vector<std::string> malformed;
  std::vector<std::string> stale;
  std::vector<std::string> uncovered;
  std::map<std::string, std::size_t> aged_by_cause;
};

/// A host build cannot know which compiler a GPU's rows ought to have, so they do not age there.
std::string_view expected_toolchain(Row const& row, std::string_view own) {
  auto const device = find_device(row.device);
  auto const* const backend = !device                          ? ""
                              : device->vendor == Vendor::host ? "host"
                              : device->vendor == Vendor::amd  ? "hip"
                                                               : "cuda";
  return own.starts_with(backend) ? own : row.toolchain;
}

void check_rows(Context const& context, TableCheckCommand const& command, std::string const& path, Table const& table,
                Findings& findings) {
  auto const own_toolchain = context.platform().toolchain();
  for (auto const& row : table.rows()) {
    ++findings.rows;
    if (row.kind != RowKind::measured) continue;
    auto const* const tunable = context.find(row.operation);
    if (tunable == nullptr) {
      ++findings.unchecked;
      continue;
    }
    auto const verdict =
        validate(row, *tunable->operation,
                 command.toolchain.empty() ? expected_toolchain(row, own_toolchain) : command.toolchain);
    if (verdict.validity == Validity::invalid) findings.invalid.push_back(located(path, row.line, verdict.cause));
    if (verdict.validity != Validity::aged) continue;
    ++findings.aged;
    ++findings.aged_by_cause[concat(row.operation, " ", row.workload, ": ", verdict.cause)];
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

void check_coverage(Context const& context, TableCheckCommand const& command, Table const& table, Findings& findings) {
  Pack const pack{table};
  auto const packed = pack.view();
  std::map<std::string, std::pair<Device, Lookup>> lookups;
  for (auto const& entry :
       open_profile(context, command.shapes, command.operation).hot(parse_percent(command.hot, "--hot"))) {
    auto const& shape = entry.first;
    auto const known = recognise(context, shape);
    if (!known) throw InputError{located(command.shapes, 0, concat(shape.workload, ": ", known.error()))};
    auto const& operation = *known->tunable->operation;
    if (!lookups.contains(shape.operation)) {
      auto const subject = find_subject(context, table, shape.operation, command.device);
      lookups.try_emplace(shape.operation, subject.device, Lookup{operation, subject.device_name, {&packed, 1}});
    }
    auto const& [device, lookup] = lookups.at(shape.operation);
    std::vector<std::uint8_t> scratch(operation.candidates.size());
    if (lookup.choose({known->words, device}, scratch).source == Source::measured) continue;
    findings.uncovered.push_back(
        concat(shape.operation, " ", shape.workload, " has no valid row for ", to_string(device)));
  }
}

void print_findings(Context const& context, char const* label, std::vector<std::string> const& findings) {
  constexpr std::size_t shown = 100;
  for (auto const& finding : std::span{findings}.first(std::min(findings.size(), shown))) {
    context.notice(concat(finding, " (", label, ")"));
  }
  if (findings.size() > shown) context.notice(concat("and ", std::to_string(findings.size() - shown), " more ", label));
}

}  // namespace

int TableCheckCommand::run(Context const& context) const {
  Findings findings;
  Table all;
  for (auto const& path : paths) {
    auto const read = read_table(path);
    if (!read.error.empty()) findings.malformed.push_back(located(path, 0, read.error));
    for (auto const& fault : read.malformed) findings.malformed.push_back(located(path, fault.line, fault.cause));
    check_rows(context, *this, path, read.table, findings);
    check_classes(context, path, read.table, findings);
    if (!shapes.empty()) all.add(read.table);
  }
  all.normalize();
  if (!shapes.empty()) check_coverage(context, *this, all, findings);

  std::vector<std::string> aged;
  for (auto const& entry : findings.aged_by_cause) aged.push_back(entry.first);
  print_findings(context, "aged", aged);
  print_findings(context, "malformed", findings.malformed);
  print_findings(context, "invalid", findings.invalid);
  print_findings(context, "stale", findings.stale);
  print_findings(context, "uncovered", findings.uncovered);
  if (findings.unchecked > 0) {
    context.notice(std::to_string(findings.unchecked) + " rows are for operations that this program lacks");
  }

  Json counts{{"rows", findings.rows},
              {"aged", findings.aged},
              {"invalid", findings.invalid.size()},
              {"malformed", findings.malformed.size()},
              {"stale", findings.stale.size()},
              {"unchecked", findings.unchecked}};
  if (!shapes.empty()) counts["uncovered"] = findings.uncovered.size();
  if (json) {
    print_json(context.out, counts);
  } else {
    for (auto const& count : counts.items()) {
      context.out << (count.key() == "rows" ? "" : " ") << count.key() << '=' << count.value();
    }
    context.out << '\n';
  }
  return findings.invalid.empty() && findings.malformed.empty() && findings.stale.empty() && findings.uncovered.empty()
             ? 0
             : 1;
}

}  // namespace jarnevon::cli
