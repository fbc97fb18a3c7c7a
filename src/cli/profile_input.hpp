#pragma once

#include <optional>
#include <string>
#include <vector>

#include <jarnevon/profile/profile.hpp>
#include <jarnevon/table/detail/table.hpp>

#include "context.hpp"

namespace jarnevon::cli {

/// A profile; or a CSV of workload columns, for `operation`, with `calls` or else one call a row. Without `operation`,
/// the program's only operation or the file's name stands in.
Profile open_profile(Context const& context, std::string const& path, std::string operation = "",
                     std::vector<std::string> ignored_columns = {});

/// A file's name without its folder and extension.
std::string stem_of(std::string const& path);

Percent parse_percent(double value, char const* option);

/// A shape as one of the program's operations reads it.
struct KnownShape {
  Tunable const* tunable;
  std::vector<detail::Word> words;
};
Result<KnownShape> recognise(Context const& context, Profile::Shape const& shape);

/// Weights each shape by its calls times the table's time for it or, failing that, its scorer's predicted time.
void weigh_by_time(Context const& context, Profile& profile, detail::Table const& table, Device const& device);

}  // namespace jarnevon::cli
