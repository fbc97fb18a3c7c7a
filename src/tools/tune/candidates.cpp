#include "tools/tune/candidates.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/core/detail/workload_text.hpp>

namespace jarnevon::tools {

namespace {

/// The other values to try for a field outside the key. An integer there is typically an alignment.
std::vector<Word> alternatives(Field const& field, Word present) {
  std::vector<Word> values;
  if (field.kind == FieldKind::boolean) values = {0, 1};
  for (auto const& enumerator : field.enumerators) values.push_back(enumerator.word);
  for (Word power = 1; field.kind == FieldKind::integer && power <= std::min<Word>(field.max, 4096); power *= 2) {
    if (power > present) values.push_back(power);
  }
  std::erase(values, present);
  return values;
}

bool is_named_in(std::string_view workload, Field const& field) {
  auto const assignments = or_throw(split_assignments(workload));
  return std::any_of(assignments.begin(), assignments.end(),
                     [&](Assignment const& given) { return equal_ignoring_case(given.name, field.name); });
}

/// Sets the fields outside the key so that more candidates can run. For those that only another value would admit, it
/// returns that value.
std::map<int, std::string> widen_fields(OperationInfo const& operation, std::string_view given, Device const& device,
                                        Candidates& found) {
  if (std::ranges::all_of(operation.fields, &Field::in_key)) return {};
  auto& words = found.problem.words;
  auto const runs = [&](int candidate, Words call) { return bool{operation.check(candidate, {call, device}).support}; };
  std::vector<int> able;
  std::vector<int> unable;
  for (int candidate = 0; candidate < operation.size(); ++candidate)
    (runs(candidate, words) ? able : unable).push_back(candidate);

  std::map<int, std::string> admitted_by;
  for (std::size_t index = 0; index < operation.fields.size(); ++index) {
    auto const& field = operation.fields[index];
    if (field.in_key()) continue;
    for (Word const value : alternatives(field, words[index])) {
      auto call = words;
      call[index] = value;
      auto const gained =
          std::stable_partition(unable.begin(), unable.end(), [&](int one) { return !runs(one, call); });
      if (gained == unable.end()) continue;
      auto const assignment = concat(field.name, "=", format_value(field, value));
      if (is_named_in(given, field) || !std::ranges::all_of(able, [&](int one) { return runs(one, call); })) {
        for (auto at = gained; at != unable.end(); ++at) admitted_by.try_emplace(*at, assignment);
        continue;
      }
      words = call;
      found.widened.push_back(assignment);
      able.insert(able.end(), gained, unable.end());
      unable.erase(gained, unable.end());
    }
  }
  return admitted_by;
}

}  // namespace

Candidates candidates_for(OperationInfo const& operation, Problem const& problem, std::string_view given,
                          Device const& device, std::size_t max_workspace_bytes) {
  Candidates found{problem};
  auto& words = found.problem.words;
  // A bucket is tuned at its upper edge, unless a file has the data.
  for (std::size_t i = 0; problem.file.empty() && i < words.size(); ++i) words[i] = operation.fields[i].keyed(words[i]);
  auto const admitted_by = widen_fields(operation, given, device, found);

  Query const query{words, device};
  std::vector<std::pair<std::int64_t, int>> scores;
  for (int candidate = 0; candidate < operation.size(); ++candidate) {
    auto const [support, bytes] = operation.check(candidate, query);
    auto const leave_out = [&](std::string note) {
      if (!operation.is_point(candidate)) found.left_out.push_back({candidate, RowStatus::left_out, std::move(note)});
    };
    if (support && bytes <= max_workspace_bytes) {
      scores.emplace_back(operation.score(candidate, query).value, candidate);
    } else if (support) {
      leave_out(concat("--max-workspace ", std::to_string(((bytes - 1) >> 20) + 1), " admits it"));
    } else if (admitted_by.contains(candidate)) {
      leave_out(concat(admitted_by.at(candidate), " admits it"));
    } else if (std::string_view{support.refusal} == not_in_this_build.refusal) {
      leave_out("a tuner that links its library admits it");
    }
  }
  sort_by(scores, [](auto const& one, auto const& other) { return one.first > other.first; });
  for (auto const& entry : scores) found.able.push_back(entry.second);
  return found;
}

}  // namespace jarnevon::tools
