#pragma once

#include <string>
#include <vector>

#include <jarnevon/profile/profile.hpp>
#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct ImportRequest {
  std::string path = {};
  std::string operation = {};  ///< By default the kernel's name, or the file's.
  std::string device = {};
  std::string workload = {};   ///< For a file that does not say.
  std::string time_unit = {};  ///< The same.
  std::vector<std::string> ignored = {};
  // For a CSV file with other names.
  std::string time_column = {};
  std::vector<std::string> candidate_columns = {};
  std::vector<std::string> workload_columns = {};  ///< Also the names of the entries of a Triton key.
};

/// A file holds either timings or calls.
struct Imported {
  Table rows = {};
  Profile profile = {};
};

/// Reads another tool's file, which it recognises by its content.
Imported import_file(Context const& context, ImportRequest request);

/// A normalized table: from one of ours, or from any file of timings that `import_file` reads.
Table open_timings(Context const& context, std::string const& path);

/// Adds imported rows to a normalized table. They replace its rows for the same problems and candidates.
void add_imported_rows(Table& table, Table const& rows);

}  // namespace jarnevon::tools
