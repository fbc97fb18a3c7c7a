#include "tools/shapes/subject.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/table/detail/file/device_row.hpp>

namespace jarnevon::tools {

namespace {

template <class Names>
std::string listed(Names const& names) {
  std::string text;
  for (auto const& name : names) text += concat(text.empty() ? "" : ", ", name);
  return text;
}

/// The distinct values of `member` among the timings that `wanted` accepts.
template <class Predicate>
std::set<std::string_view> distinct(Table const& table, std::string_view Row::* member, Predicate const& wanted) {
  std::set<std::string_view> values;
  table.for_each_problem([&](std::span<Row const> rows) {
    if (wanted(rows.front())) values.insert(rows.front().*member);
  });
  return values;
}

Subject imported_subject(Table const& table, std::string_view operation, std::set<std::string_view> const& devices,
                         std::string const& device, bool borrows) {
  auto const known = find_device(device);
  bool const has_rows = devices.contains(device_label(device)) || (known && devices.contains(to_string(*known)));
  if (device.empty() ? devices.size() > 1 : !has_rows && !borrows) {
    throw UsageError{concat("--device must be one of the table's devices for ", operation, ": ", listed(devices))};
  }
  auto const label = device.empty() ? std::string{*devices.begin()} : device_label(device);
  auto const imported =
      std::make_shared<ImportedOperation const>(table, operation, borrows || !devices.contains(label) ? "" : label);
  return {&imported->info(), {}, label, imported};
}

Device known_device(Context const& context, Table const& table, std::set<std::string_view> const& in_table,
                    std::string const& name) {
  if (name.empty()) {
    if (auto const only = in_table.size() == 1 ? find_device_in(table, *in_table.begin()) : std::nullopt) return *only;
    auto const local = context.platform().device(0);
    if (!local) throw UsageError{local.error() + "; name a device with --device"};
    return *local;
  }
  if (auto const device = find_device_in(table, name)) return *device;
  std::vector<std::string_view> names;
  for (auto const& preset : presets) names.push_back(preset.name);
  throw UsageError{concat("there is no device ", in_quotes(name), "; use a key such as gfx942-cu304-wave64, or one of ",
                          listed(names))};
}

}  // namespace

std::string device_label(std::string const& name) {
  auto const device = find_device(name);
  return device ? model_key(*device) : name;
}

Subject find_subject(Context const& context, Table const& table, std::string operation, std::string const& device,
                     bool borrows) {
  auto const operations = distinct(table, &Row::operation, [](Row const&) { return true; });
  if (operation.empty()) {
    if (operations.empty()) throw InputError{"the table has no timings"};
    if (operations.size() > 1) throw UsageError{"--op must be one of the table's operations: " + listed(operations)};
    operation = *operations.begin();
  }
  auto const devices_of = [&](RowKind kind) {
    return distinct(table, &Row::device,
                    [&](Row const& row) { return row.kind == kind && row.operation == operation; });
  };
  auto const measured = devices_of(RowKind::measured);
  auto imported = devices_of(RowKind::imported);
  for (auto const& row : table.rows_of(RowGroup{RowKind::classes, operation})) {
    if (!imported.empty() && measured.empty())
      imported.insert(row.device);  // `fit --from` needs no rows of its device.
  }
  auto const* const builtin = context.find(operation);
  bool const wants_imported = builtin == nullptr || measured.empty() ||
                              (imported.contains(device_label(device)) && !measured.contains(device_label(device)));
  if (!imported.empty() && wants_imported) {
    return imported_subject(table, *operations.find(operation), imported, device, borrows);
  }
  auto const& tunable = require_tunable(context, operation);
  auto const traits = known_device(context, table, measured, device);
  return {tunable.operation, traits, model_key(traits)};
}

Tunable const& require_tunable(Context const& context, std::string const& name) {
  if (auto const* const tunable = context.find(name)) return *tunable;
  std::vector<std::string_view> names;
  for (auto const& tunable : context.operations) names.push_back(tunable.operation->name);
  throw UsageError{concat("this program has no operation ", in_quotes(name), "; it has ", listed(names))};
}

std::vector<Word> parse_fields(OperationInfo const& operation, std::vector<std::string> const& fields) {
  std::string text;
  for (auto const& field : fields) text += field + ";";
  auto words = parse_workload(operation.fields, text);
  if (!words) throw UsageError{concat(operation.name, ": ", words.error())};
  if (auto const support = operation.accepts(*words); !support) {
    throw UsageError{concat(operation.name, ": ", support.refusal)};
  }
  return *std::move(words);
}

Problem parse_problem(Tunable const& tunable, std::vector<std::string> const& fields, std::string const& file) {
  Problem problem{parse_fields(*tunable.operation, fields), file};
  if (file.empty()) return problem;
  if (!tunable.describe_file) throw UsageError{concat(tunable.operation->name, " does not read --matrix")};
  tunable.describe_file(problem);
  return problem;
}

DeviceChoice parse_device_choice(Context const& context, std::string const& text) {
  if (text.empty()) return {};
  if (auto const index = parse_number<int>(text)) return {*index};
  auto const device = find_device(text);
  if (device && device->vendor == Vendor::host && !context.platform().is_gpu) return {0, device};
  throw UsageError{concat("kernels cannot run on ", in_quotes(text), ": --device must be ",
                          context.platform().is_gpu ? "the number of a GPU" : "host32 or host64 in a host build")};
}

void note_unseen_names(Context const& context, OperationInfo const& operation, std::string_view workload,
                       std::string const& where) {
  for (auto const& given : or_throw(split_assignments(workload))) {
    auto const index = find_field(operation.fields, given.name);
    if (index == operation.fields.size() || read_value(given.value).kind != FieldKind::symbol) continue;
    auto const& field = operation.fields[index];
    auto const is_this = [&](Enumerator const& known) { return equal_ignoring_case(known.name, given.value); };
    if (!field.is_open || std::any_of(field.enumerators.begin(), field.enumerators.end(), is_this)) continue;
    context.notice(concat(where, "the table has never seen ", field.name, "=", given.value));
  }
}

}  // namespace jarnevon::tools
