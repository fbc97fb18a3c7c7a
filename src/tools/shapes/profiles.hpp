#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/profile/profile.hpp>
#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// A profile; or a CSV of workload columns, for `operation`, with `calls` or else one call a row. Without `operation`,
/// the program's only operation or the file's name stands in.
Profile open_profile(Context const& context, std::string const& path, std::string operation = "",
                     std::vector<std::string> ignored_columns = {});

/// The same, for the text of that file.
Profile parse_shapes(Context const& context, std::string const& path, std::string_view text, std::string operation,
                     std::vector<std::string> ignored_columns);

/// A file's name without its folder and extension.
std::string stem_of(std::string const& path);

/// The call that a profile's shape stands for, if the operation accepts it. Every tool reads shapes through this.
Result<std::vector<Word>> call_of(OperationInfo const& operation, std::string_view shape);

/// The same, for whichever of the program's operations the shape names.
struct KnownShape {
  Tunable const* tunable;
  std::vector<Word> words;
};
Result<KnownShape> recognise(Context const& context, Profile::Shape const& shape);

/// Weights each shape by its calls times the table's time for it or, failing that, its scorer's predicted time.
void weigh_by_time(Context const& context, Profile& profile, Table const& table, Device const& device);

}  // namespace jarnevon::tools
