#include "tools/shapes/demand.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/io/detail/file.hpp>
#include <jarnevon/profile/detail/merge.hpp>

#include "tools/shapes/profiles.hpp"

namespace jarnevon::tools {

Profile profile_for(Context const& context, Profile const& whole, std::string const& path,
                    OperationInfo const& operation, bool is_only) {
  bool const takes_any = is_only && operation.imported && !whole.shapes.empty() &&
                         whole.shapes.begin()->first.operation == whole.shapes.rbegin()->first.operation;
  Profile profile;
  std::set<std::string_view> ignored;
  for (auto at = takes_any ? whole.shapes.begin() : whole.shapes.lower_bound({std::string{operation.name}, ""});
       at != whole.shapes.end() && (takes_any || at->first.operation == operation.name); ++at) {
    auto const& [shape, usage] = *at;
    std::string workload;
    for (auto const& [name, value] : or_throw(split_assignments(shape.workload))) {
      auto const is_named = [given = name](Field const& field) { return equal_ignoring_case(field.name, given); };
      if (std::any_of(operation.fields.begin(), operation.fields.end(), is_named)) {
        workload += concat(name, "=", value, ";");
      } else if (ignored.insert(name).second) {
        context.notice(located(path, 0, concat(in_quotes(name), " is no field of ", operation.name, " (ignored)")));
      }
    }
    if (!add_usage(profile, {std::string{operation.name}, workload}, {usage.calls, usage.calls})) {
      throw InputError{located(path, 0, "the calls of one shape pass 2^64 - 1")};
    }
  }
  return profile;
}

std::vector<Demand> demand_for(Timings const& timings, Profile const& profile) {
  auto const& operation = *timings.operation;
  std::map<std::vector<Word>, std::string_view> measured;
  std::set<std::pair<int, std::uint32_t>> open_fields;  // Each set that some rows leave open, the smallest first.
  for (std::size_t i = 0; i < timings.size(); ++i) {
    auto const key = timings.words(i);
    measured.emplace(std::vector<Word>{key.begin(), key.end()}, timings.workloads[i]);
    std::uint32_t open = 0;
    for (std::size_t field = 0; field < key.size(); ++field) open |= key[field] == absent_word ? 1U << field : 0;
    open_fields.emplace(std::popcount(open), open);
  }
  auto const spelling = [&](std::string const& workload) {
    auto const call = call_of(operation, workload);
    if (!call) return workload;
    for (auto const& [count, open] : open_fields) {
      auto key = *call;
      for (std::size_t i = 0; i < key.size(); ++i) {
        key[i] = (open >> i & 1) != 0           ? absent_word
                 : operation.fields[i].in_key() ? key[i]
                                                : operation.fields[i].default_value;
      }
      if (auto const found = measured.find(key); found != measured.end()) return std::string{found->second};
    }
    return operation.imported ? workload.substr(0, workload.find_last_not_of(';') + 1)
                              : format_workload(operation.fields, *call);
  };
  std::map<std::string, std::uint64_t> calls;
  for (auto const& [shape, usage] : profile.shapes) {
    if (shape.operation == timings.group.operation && usage.calls > 0) calls[spelling(shape.workload)] += usage.calls;
  }
  std::vector<Demand> demand;
  for (auto const& [workload, count] : calls) demand.push_back({workload, count});
  sort_by(demand, [](Demand const& a, Demand const& b) { return a.calls > b.calls; });
  return demand;
}

}  // namespace jarnevon::tools
