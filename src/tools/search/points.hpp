#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace jarnevon::tools {

/// Configurations as the search sees them. Their axes come from their ids, such as "tile;m=64;n=32" or "a=1;b=2", so
/// compiled and imported operations are searched alike.
struct Points {
  struct Parameter {
    std::string_view name;
    std::vector<std::string_view> values = {};  ///< Numbers rise. "" stands for an id that lacks the parameter.
    bool is_number = true;
    std::vector<int> of_point = {};  ///< Each point's place among the `values`.
  };

  std::size_t count = 0;
  std::vector<Parameter> parameters = {};  ///< Those that vary.

  /// In how many parameters two points differ.
  int distance(std::size_t one, std::size_t other) const {
    int differences = 0;
    for (auto const& parameter : parameters)
      differences += parameter.of_point[one] != parameter.of_point[other] ? 1 : 0;
    return differences;
  }
};

/// The ids must outlive the result.
Points points_of(std::span<std::string_view const> ids);

}  // namespace jarnevon::tools
