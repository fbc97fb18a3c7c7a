#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/import/formats.hpp"
#include "tools/shapes/profiles.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

/// A table row is one line, and reading it trims its cells.
std::string one_line(std::string_view name) {
  std::string text{name};
  std::ranges::replace_if(text, is_control, ' ');
  return std::string{trim(text)};
}

/// Numbers texts in the order in which a table lists them, so that sorting compares each distinct one only a few times.
class TextPlaces {
 public:
  /// The place is known after `finish`.
  std::size_t const& of(std::string_view text) { return places_[text]; }

  void finish() {
    std::vector<std::string_view> texts;
    for (auto const& entry : places_) texts.push_back(entry.first);
    sort_by(texts, naturally_before);
    for (std::size_t place = 0; place < texts.size(); ++place) places_[texts[place]] = place;
  }

 private:
  std::unordered_map<std::string_view, std::size_t> places_;
};

struct SortedTiming {
  std::array<std::size_t const*, 3> places;  ///< Of its device, workload and candidate.
  ImportedTiming const* timing;
};

/// In a file of several devices, --device picks one. Empty if all are wanted.
std::string_view picked_device(ImportRequest const& request, std::span<ImportedTiming const> timings) {
  std::set<std::string_view> devices;
  for (auto const& timing : timings) devices.insert(timing.device);
  if (devices.size() <= 1 || request.device.empty()) return {};
  if (devices.contains(request.device)) return request.device;
  throw UsageError{concat(request.path, " has several devices, such as ", in_quotes(*devices.begin()),
                          ": --device may pick one, but not rename them")};
}

/// In a table's order. Among the repeats of one measurement, a wrong result comes first, then any other failure, and
/// then the times as they rise.
std::vector<SortedTiming> sorted_timings(std::span<ImportedTiming const> timings, std::string_view device,
                                         TextPlaces& places) {
  std::vector<SortedTiming> sorted;
  sorted.reserve(timings.size());
  for (auto const& one : timings) {
    if (device.empty() || one.device == device)
      sorted.push_back({{&places.of(one.device), &places.of(one.workload), &places.of(one.candidate)}, &one});
  }
  places.finish();
  std::ranges::sort(sorted, [](SortedTiming const& left, SortedTiming const& right) {
    for (std::size_t part = 0; part < left.places.size(); ++part) {
      if (left.places[part] != right.places[part]) return *left.places[part] < *right.places[part];
    }
    auto const order = [](auto const* one) {
      return std::tuple{one->status != RowStatus::wrong, one->time_us, one->status, one};
    };
    return order(left.timing) < order(right.timing);
  });
  return sorted;
}

/// One failure outweighs any number of times, and a wrong result any other failure.
Row summary_of(std::span<SortedTiming const> repeats) {
  auto const& first = *repeats.front().timing;
  Row row{.kind = RowKind::imported, .candidate = first.candidate, .status = first.status};
  if (row.status != RowStatus::won) row.runs = repeats.size();
  if (has_time(row.status))
    row.time_us = (repeats[repeats.size() / 2].timing->time_us + repeats[(repeats.size() - 1) / 2].timing->time_us) / 2;
  constexpr double least_margin_us = 1e-6;
  if (has_time(row.status) && first.wins_ties) row.margin_us = std::min(least_margin_us, row.time_us / 2);
  return row;
}

void check_names(ImportSource const& source, Row const& row) {
  if (row.operation.empty() || row.device.empty() || row.candidate.empty())
    throw source.error(0, "an operation, a device or a configuration has no name");
  if (row.operation.size() + row.device.size() + row.workload.size() + row.candidate.size() > max_line_bytes / 4)
    throw source.error(0, "the names of one row are longer than the limit of 256 KiB");
}

}  // namespace

std::string with_given_fields(ImportRequest const& request, std::string workload) {
  auto const own = workload;
  auto const fields = split_assignments(own);
  if (!fields) throw InputError{located(request.path, 0, fields.error())};
  for (auto const& given : or_throw<UsageError>(split_assignments(request.workload))) {
    auto const same =
        std::ranges::find_if(*fields, [&](auto& field) { return equal_ignoring_case(field.name, given.name); });
    if (same == fields->end()) {
      append_field(workload, given.name, given.value);
    } else if (read_value(same->value).word != read_value(given.value).word) {
      throw UsageError{
          located(request.path, 0, concat("it has ", same->name, "=", same->value, ", which --workload contradicts"))};
    }
  }
  if (!request.workload.empty()) or_throw<UsageError>(split_assignments(workload));
  return workload;
}

Table to_rows(ImportSource const& source, FileContents const& contents) {
  auto const& request = source.request;
  auto const operation = one_line(!request.operation.empty()    ? request.operation
                                  : !contents.operation.empty() ? contents.operation
                                                                : stem_of(without_gz(request.path)));
  TextPlaces places;
  auto const sorted = sorted_timings(contents.timings, picked_device(request, contents.timings), places);
  Table table;
  table.reserve(sorted.size());
  std::string device;
  std::string workload;
  ImportedTiming const* previous = nullptr;
  auto const are_repeats = [](SortedTiming const& one, SortedTiming const& other) {
    return one.places == other.places;
  };
  for_each_run(std::span{sorted}, are_repeats, [&](std::span<SortedTiming const> repeats) {
    auto const& timing = *repeats.front().timing;
    if (previous == nullptr || previous->device != timing.device || previous->workload != timing.workload) {
      device = !request.device.empty() ? request.device : timing.device.empty() ? "unknown" : timing.device;
      device = one_line(device_label(device));
      workload = with_given_fields(request, timing.workload);
    }
    previous = &timing;
    auto row = summary_of(repeats);
    row.operation = operation;
    row.device = device;
    row.workload = workload;
    row.data = contents.data;
    check_names(source, row);
    table.add(row);
  });
  table.normalize();
  return table;
}

}  // namespace jarnevon::tools
