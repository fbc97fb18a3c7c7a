#include "tools/decide/rank.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <jarnevon/runtime/detail/engine.hpp>
#include <jarnevon/table/detail/load.hpp>

#include "tools/decide/engine_options.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/shapes/workload_csv.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

namespace {

struct WorkloadLine {
  std::size_t line;
  std::string workload;
};

std::vector<WorkloadLine> read_workload_lines(Context const& context, std::string const& path, Fields fields) {
  auto const text = read_text(path);
  if (fields.empty()) throw InputError{"the operation has no fields, so there is nothing to rank by"};
  // Any one field marks the header: the others may be left out.
  auto const named =
      std::find_if(fields.begin(), fields.end(), [&](Field const& field) { return has_header(text, {field.name}); });
  std::vector const landmarks{(named == fields.end() ? fields.front() : *named).name};

  CsvReader first_row{text, landmarks};
  first_row.next();
  std::vector<std::string> ignored;
  for (auto const& column : first_row.header()) {
    if (column.empty() || std::any_of(fields.begin(), fields.end(),
                                      [&](Field const& field) { return equal_ignoring_case(field.name, column); })) {
      continue;
    }
    context.notice(located(path, 0, concat("the column ", in_quotes(column), " is no field, and is ignored")));
    ignored.push_back(column);
  }
  std::vector<WorkloadLine> lines;
  for_each_workload_row(path, text, landmarks, ignored, [&](CsvReader const& csv, std::string const& workload) {
    lines.push_back({csv.line(), workload});
  });
  return lines;
}

/// An imported field may be real although all its measured values were whole.
void admit_reals(std::span<Field> fields, std::span<WorkloadLine const> lines) {
  for (auto const& line : lines) {
    for (auto const& given : or_throw(split_assignments(line.workload))) {
      auto const index = find_field(fields, given.name);
      if (index == fields.size() || fields[index].kind != FieldKind::integer) continue;
      if (read_value(given.value).kind == FieldKind::real) fields[index].kind = FieldKind::real;
    }
  }
}

}  // namespace

void rank_workloads(Context const& context, Table const& table, RankRequest const& request,
                    std::function<void(std::size_t line, FullRanking const&)> const& take) {
  auto options = engine_options({load_rows(table)}, request.borrow);
  auto const subject = find_subject(context, table, request.operation, request.device, wants_to_borrow(request.borrow));
  auto info = *subject.operation;
  check_can_be_met(request.requirements, info);
  if (auto const named = request.requirements.candidate; !named.empty() && info.find(named) == no_candidate)
    throw UsageError{concat(info.name, " has no candidate ", in_quotes(named))};
  auto const lines = read_workload_lines(context, request.workloads, info.fields);
  std::vector<Field> fields{info.fields.begin(), info.fields.end()};
  if (info.imported) admit_reals(fields, lines);
  info.fields = fields;

  Engine const engine{info, subject.device, subject.device_name, std::move(options), process_environment()};
  for (auto const& [line, workload] : lines) {
    auto const words = parse_workload(fields, workload);
    if (!words) throw InputError{located(request.workloads, line, words.error())};
    if (info.imported) note_unseen_names(context, info, workload, located(request.workloads, line, ""));
    take(line, full_ranking(engine.lookup(), {*words, subject.device, request.requirements}));
  }
}

}  // namespace jarnevon::tools
