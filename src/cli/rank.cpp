#include "rank.hpp"

#include <jarnevon/runtime/detail/engine.hpp>
#include <jarnevon/table/detail/full_ranking.hpp>
#include <jarnevon/table/detail/load.hpp>

#include "workload_csv.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

struct WorkloadLine {
  std::size_t line;
  std::string workload;
};

std::vector<WorkloadLine> read_workload_lines(Context const& context, std::string const& path, Fields fields) {
  auto const text = read_text(path);
  if (fields.empty()) throw InputError{"the operation has no fields, so there is nothing to rank by"};
  // Any one field marks the header: the others may be left out.
  auto const named = std::ranges::find_if(fields, [&](Field const& field) { return has_header(text, {field.name}); });
  std::vector const landmarks{(named == fields.end() ? fields.front() : *named).name};

  CsvReader first_row{text, landmarks};
  first_row.next();
  std::vector<std::string> ignored;
  for (auto const& column : first_row.header()) {
    if (column.empty() ||
        std::ranges::any_of(fields, [&](Field const& field) { return equal_ignoring_case(field.name, column); })) {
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

std::vector<Word> words_to_rank(Fields fields, std::string const& path, WorkloadLine const& line) {
  auto words = parse_workload(fields, line.workload);
  if (!words) throw InputError{located(path, line.line, words.error())};
  return *std::move(words);
}

}  // namespace

int RankCommand::run(Context const& context) const {
  auto const rows = open_table(context, table);
  auto const subject = find_subject(context, rows, operation, device);
  auto info = *subject.operation;
  auto const lines = read_workload_lines(context, workloads, info.fields);
  std::vector<Field> fields{info.fields.begin(), info.fields.end()};
  if (info.imported) admit_reals(fields, lines);
  info.fields = fields;

  SelectorOptions options{.tables = {load_rows(rows)}, .siblings = siblings};
  Engine const engine{info, subject.device, subject.device_name, std::move(options), process_environment()};
  auto const required = requirements.parse();
  std::string text;
  int status = 0;
  for (auto const& line : lines) {
    auto const [ranked, refused] =
        full_ranking(engine.lookup(), {words_to_rank(fields, workloads, line), subject.device, required});
    for (std::size_t place = 0; place < ranked.size(); ++place) {
      append_cell(text.append(place == 0 ? "" : ","), ranked[place].id);
    }
    text += '\n';
    if (!ranked.empty()) continue;
    context.notice(
        located(workloads, line.line, concat("no candidate can run: ", refused.empty() ? "" : refused.front().reason)));
    status = 1;
  }
  context.out << text;
  return status;
}

}  // namespace jarnevon::cli
