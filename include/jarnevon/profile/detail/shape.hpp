#pragma once

#include <string_view>
#include <vector>

#include <jarnevon/core/detail/workload_text.hpp>

namespace jarnevon::detail {

/// The call that a profile's shape stands for. A shape that was recorded before a field was added means what a table
/// row from then means, so the field takes its `implied` value if it has one, and otherwise its default.
inline Result<std::vector<Word>> parse_shape(Fields fields, std::string_view workload) {
  std::vector<Field> as_recorded{fields.begin(), fields.end()};
  for (auto& field : as_recorded) {
    if (field.role == FieldRole::implied) field.default_value = field.implied_value;
  }
  return parse_workload(as_recorded, workload);
}

}  // namespace jarnevon::detail
