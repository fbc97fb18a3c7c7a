#include "import.hpp"

#include <map>
#include <set>

#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/table/detail/write.hpp>

#include "field_order.hpp"
#include "import/formats.hpp"
#include "inputs.hpp"
#include "profile_input.hpp"
#include "workload_csv.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

ImportedTimings read_timing_csv(ImportCommand const& command, std::string_view text) {
  ImportedTimings imported;
  auto others = command.ignored;
  others.insert(others.end(), {"candidate", "time_us"});
  for_each_workload_row(
      command.path, text, {"time_us", "candidate"}, others, [&](CsvReader& csv, std::string const& workload) {
        if (csv["candidate"].empty()) throw InputError{"candidate is empty"};
        auto const time_us = or_throw(csv.real(csv.column("time_us")));
        if (time_us <= 0) throw InputError{"time_us must be above zero"};
        imported.timings.push_back({"", workload, std::string{csv["candidate"]}, RowStatus::ok, time_us});
      });
  return imported;
}

/// A table row is one line, and reading it trims its cells.
std::string one_line(std::string_view name) {
  std::string text{trim(name)};
  std::replace_if(
      text.begin(), text.end(), [](char character) { return static_cast<unsigned char>(character) < ' '; }, ' ');
  return text;
}

/// One row for each problem and candidate, with the median of its times.
Table to_rows(ImportCommand const& command, ImportedTimings const& imported) {
  auto const operation = one_line(!command.operation.empty()    ? command.operation
                                  : !imported.operation.empty() ? imported.operation
                                                                : stem_of(command.path));
  std::set<std::string_view> devices;
  std::map<std::array<std::string_view, 3>, std::vector<ImportedTiming const*>> repeats;
  for (auto const& timing : imported.timings) {
    devices.insert(timing.device);
    repeats[{timing.device, timing.workload, timing.candidate}].push_back(&timing);
  }
  bool const one_device = devices.size() == 1;
  if (!one_device && !command.device.empty() && !devices.contains(command.device)) {
    throw UsageError{concat(command.path, " has several devices, such as ", in_quotes(*devices.begin()),
                            ": --device may pick one, but not rename them")};
  }
  Table table;
  for (auto& [identity, timings] : repeats) {
    if (!one_device && !command.device.empty() && identity[0] != command.device) continue;
    if (identity[2].empty() || operation.empty()) {
      throw InputError{located(command.path, 0, "an operation or a configuration has no name")};
    }
    std::sort(timings.begin(), timings.end(),
              [](auto const* left, auto const* right) { return left->time_us < right->time_us; });
    auto const device = one_line(device_label(!command.device.empty() ? command.device
                                              : identity[0].empty()   ? "unknown"
                                                                      : std::string{identity[0]}));
    auto const median = (timings[timings.size() / 2]->time_us + timings[(timings.size() - 1) / 2]->time_us) / 2;
    auto const status = timings.front()->status;  // A failure has no time, so it sorts first.
    table.add({.kind = RowKind::imported,
               .operation = operation,
               .device = device,
               .workload = identity[1].empty() ? command.workload : identity[1],
               .candidate = identity[2],
               .status = status,
               .time_us = status == RowStatus::ok ? median : 0,
               .runs = timings.size()});
  }
  table.normalize();
  return table;
}

void import_timings(Context const& context, ImportCommand const& command, ImportedTimings const& imported) {
  if (imported.timings.empty()) throw InputError{located(command.path, 0, "there are no timings")};
  auto const fresh = to_rows(command, imported);
  auto const error = update_table(command.output, [&](Table& table) {
    auto const added = spelled_like(table, fresh);
    std::set<decltype(Row{}.identity())> replaced;
    for (auto const& row : added.rows()) replaced.insert(row.identity());
    table.remove_if([&](Row const& row) { return replaced.contains(row.identity()); });
    table.add(added);
  });
  if (!error.empty()) throw InputError{error};
  context.notice(concat("imported ", std::to_string(fresh.rows().size()), " rows of ", fresh.rows().front().operation,
                        " into the table ", command.output));
}

void import_profile(Context const& context, ImportCommand const& command, Profile const& profile) {
  if (profile.shapes.empty()) throw InputError{located(command.path, 0, "there are no shapes")};
  if (auto const old = read_file(command.output); !old.text.empty() && !parse_profile(old.text, command.output)) {
    throw InputError{located(command.output, 0,
                             concat(command.path, " gives a profile, which would replace this file of another kind"))};
  }
  write_text(command.output, format_profile(profile));
  context.notice(
      concat("imported ", std::to_string(profile.shapes.size()), " shapes into the profile ", command.output));
}

}  // namespace

int ImportCommand::run(Context const& context) const {
  if (one_line(workload) != workload) throw UsageError{"--workload must be NAME=VALUE pairs on one line"};
  or_throw<UsageError>(split_assignments(workload));
  auto const text = read_text(path);
  if (auto const timings = read_tuner_json(*this, text)) {
    import_timings(context, *this, *timings);
  } else if (has_header(text, {"schema_version"})) {
    throw InputError{
        located(path, 0, "this is a Jarnevon file already; `table merge` or `profile merge` adds it to another")};
  } else if (has_header(text, {"time_us", "candidate"})) {
    import_timings(context, *this, read_timing_csv(*this, text));
  } else if (auto const profile = read_gemm_log(*this, text)) {
    import_profile(context, *this, *profile);
  } else if (has_header(text, {"calls"})) {
    import_profile(context, *this, open_profile(context, path, operation, ignored));
  } else {
    throw InputError{located(path, 0,
                             "the format is not known: a CSV file needs a header with candidate and time_us, or with "
                             "calls; see `import --help`")};
  }
  return 0;
}

}  // namespace jarnevon::cli
