#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/workload_text.hpp>

#include "tools/evaluate/cross_validation.hpp"
#include "tools/evaluate/nearest.hpp"
#include "tools/shapes/demand.hpp"

// Which shapes are most worth measuring next.
namespace jarnevon::detail {

inline std::string format_percent(double fraction) { return concat(format_fixed(100 * fraction, 1), "%"); }

struct NextShape {
  std::string workload;
  std::string reason;
};

/// The geometric mean of two values of a field, aligned as `from` is. What has no such mean stays `from`.
inline Word value_between(Field const& field, Word from, Word to) {
  if (from == to || from <= 0 || to <= 0 || !field.is_number()) {
    return from;
  }
  if (field.kind != FieldKind::integer) {
    double const mean = std::sqrt(real_of(from)) * std::sqrt(real_of(to));
    int exponent = 0;
    double const fraction = std::frexp(mean, &exponent);
    return real_word(std::ldexp(std::round(fraction * 256), exponent - 8));  // Few digits, and exact as a float.
  }
  auto const mean = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(from) * static_cast<double>(to)));
  auto const widest = std::clamp<std::uint64_t>(std::bit_floor(mean) / 4, 1, 64);
  return static_cast<Word>(mean >> std::countr_zero(from | widest) << std::countr_zero(from | widest));
}

/// Empty if the operation does not accept it.
inline std::string workload_between(Timings const& timings, std::size_t from, std::size_t to) {
  auto const fields = timings.operation->fields;
  auto words = timings.call(from);
  std::string text;
  auto const assignments = split_assignments(timings.workloads[from]);
  for (auto const& [name, spelled_value] : *assignments) {
    auto const i = find_field(fields, name);
    Word const before = std::exchange(words[i], value_between(fields[i], words[i], timings.words(to)[i]));
    text += concat(text.empty() ? "" : ";", name, "=",
                   words[i] == before ? std::string{spelled_value} : format_value(fields[i], words[i]));
  }
  return timings.operation->accepts(words) ? text : "";
}

/// First the most called shapes of `demand` that were not measured; it is sorted, most calls first. Then, for the
/// workloads on which the classes lost most, the shape halfway to the nearest one that prefers another candidate.
inline std::vector<NextShape> next_shapes(Timings const& timings, Evaluation const& evaluation,
                                          std::span<Demand const> demand, std::size_t count) {
  constexpr double noticeable = 1.02;
  std::vector<NextShape> shapes;
  auto const is_new = [&](std::string const& workload) {
    return timings.find(workload) == timings.size() && std::ranges::count(shapes, workload, &NextShape::workload) == 0;
  };
  double const calls = total_calls(demand);
  for (auto const& shape : demand) {
    if (shapes.size() == count || !is_new(shape.workload)) continue;
    shapes.push_back(
        {shape.workload, concat("has ", format_percent(static_cast<double>(shape.calls) / calls), " of the calls")});
  }

  Neighbours const neighbours{timings};
  std::vector<int> winners;
  for (std::size_t workload = 0; workload < timings.size(); ++workload) winners.push_back(timings.winner(workload));
  for (auto const workload : evaluation.classes().worst(10 * count)) {
    double const efficiency = evaluation.classes().outcomes[workload]->efficiency;
    if (shapes.size() == count || efficiency * noticeable > 1) break;
    auto rivals = all_workloads(timings);
    double const close = timings.best(workload) * noticeable;
    std::erase_if(rivals, [&](std::size_t other) { return timings.time(workload, winners[other]) < close; });
    if (rivals.empty()) continue;
    auto text = workload_between(timings, workload, NearestSearch{neighbours, rivals}.nearest(workload));
    if (text.empty() || !is_new(text)) continue;
    shapes.push_back({std::move(text), concat("the winner changes here, and the classes reach ",
                                              format_percent(efficiency), " nearby")});
  }
  return shapes;
}

}  // namespace jarnevon::detail
