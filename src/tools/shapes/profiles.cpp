#include "tools/shapes/profiles.hpp"

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/profile/detail/shape.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/lookup.hpp>

#include "tools/shapes/workload_csv.hpp"
#include "tools/tables/field_order.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

std::string stem_of(std::string const& path) {
  auto name = path.substr(path.rfind('/') + 1);
  // It names an operation, and reading a row would end at a line break and trim spaces.
  std::replace_if(name.begin(), name.end(), [](char character) { return character >= 0 && character < ' '; }, ' ');
  return std::string{trim(std::string_view{name}.substr(0, name.find('.', 1)))};
}

Profile open_profile(Context const& context, std::string const& path, std::string operation,
                     std::vector<std::string> ignored_columns) {
  return parse_shapes(context, path, read_text(path), std::move(operation), std::move(ignored_columns));
}

Profile parse_shapes(Context const& context, std::string const& path, std::string_view text, std::string operation,
                     std::vector<std::string> ignored_columns) {
  if (has_header(text, {"schema_version"})) return or_throw(parse_profile(text, path));

  if (operation.empty()) {
    operation =
        context.operations.size() == 1 ? std::string{context.operations.front().operation->name} : stem_of(path);
  }
  auto const header = plain_header(text);
  std::string_view landmark = header.empty() || has_header(text, {"calls"}) ? "calls" : std::string_view{header[0]};
  if (auto const* const tunable = context.find(operation)) {
    landmark = "calls";
    for (auto const& field : tunable->operation->fields) {
      if (!has_header(text, {landmark}) && has_header(text, {field.name})) landmark = field.name;
    }
  }
  ignored_columns.emplace_back("calls");
  Profile profile{ProfileFlavour::imported};
  for_each_workload_row(path, text, {landmark}, ignored_columns, [&](CsvReader& csv, std::string const& workload) {
    if (landmark == "calls" && csv["calls"].empty()) throw InputError{"calls is empty"};
    auto const calls = landmark == "calls" ? or_throw(csv.count(csv.column("calls"))) : 1;
    if (!add_usage(profile, {operation, in_name_order(workload)}, {calls, calls})) {
      throw InputError{"the calls of this shape pass 2^64 - 1"};
    }
  });
  return profile;
}

Result<std::vector<Word>> call_of(OperationInfo const& operation, std::string_view shape) {
  auto words = parse_shape(operation.fields, shape);
  if (!words) return words;
  if (auto const support = operation.accepts(*words); !support) return Error{support.refusal};
  return words;
}

Result<KnownShape> recognise(Context const& context, Profile::Shape const& shape) {
  auto const* const tunable = context.find(shape.operation);
  if (tunable == nullptr) return Error{concat("this program has no operation ", in_quotes(shape.operation))};
  auto words = call_of(*tunable->operation, shape.workload);
  if (!words) return Error{words.error()};
  return KnownShape{tunable, *std::move(words)};
}

void weigh_by_time(Context const& context, Profile& profile, Table const& table, Device const& device) {
  auto const loaded = load_rows(table);
  auto const packed = loaded.packed();
  std::map<Tunable const*, Lookup> lookups;
  Profile weighted{ProfileFlavour::measured_time, {}, profile.percents};
  for (auto const& [shape, usage] : profile.shapes) {
    auto const refuse = [name = concat(shape.operation, " ", shape.workload)](std::string const& cause) {
      return InputError{concat("cannot weigh ", name, " by time: ", cause)};
    };
    auto const known = recognise(context, shape);
    if (!known) throw refuse(known.error());
    auto const& operation = *known->tunable->operation;
    auto const& lookup =
        lookups.try_emplace(known->tunable, operation, to_string(device), std::span{&packed, 1}).first->second;
    std::vector<std::uint8_t> scratch(operation.candidates().size());
    Query const query{known->words, device};
    auto choice = lookup.choose(query, scratch);
    bool is_time = choice.source == Source::measured && choice.score < 0;
    if (!is_time && choice.index != no_candidate) {
      auto const predicted = operation.score(choice.index, query);
      choice.score = predicted.value;
      is_time = predicted.is_time;
      weighted.flavour = ProfileFlavour::predicted_time;
    }
    if (!is_time) throw refuse("no table has measured it, and its scorer predicts no time");
    std::uint64_t nanoseconds = 0;
    if (__builtin_mul_overflow(usage.calls, -choice.score, &nanoseconds)) {
      throw refuse("its time passes 2^64 nanoseconds");
    }
    weighted.shapes[shape] = {usage.calls, nanoseconds};
  }
  profile = std::move(weighted);
}

}  // namespace jarnevon::tools
