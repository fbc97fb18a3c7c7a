#pragma once

#include <unistd.h>

#include <cstdlib>
#include <string>

#include <jarnevon/core/detail/attributes.hpp>
#include <jarnevon/runtime/detail/variables.hpp>

// Whoever sets a variable to a relative path means the folder that they are in, wherever the application goes later.
namespace jarnevon::detail {

/// Empty if it has been removed.
inline std::string current_folder() {
  char* const name = getcwd(nullptr, 0);
  std::string folder = name != nullptr ? name : "";
  std::free(name);
  return folder;
}

/// A path that leads from here to what `path` meant in `folder`.
JARNEVON_COLD inline std::string path_from(std::string const& folder, std::string const& path) {
  bool const stays = folder.empty() || path.empty() || path.front() == '/' || folder == current_folder();
  return stays ? path : folder + "/" + path;
}

/// The variables that hold paths, and the folder, as they were when this program or shared object was loaded.
struct Start {
  std::string record = variable("JARNEVON_RECORD").value_or("");
  std::string table = variable("JARNEVON_TABLE").value_or("");
  std::string folder = record.empty() && table.empty() ? "" : current_folder();
};

JARNEVON_LOCAL inline Start const& at_start() {
  // Made on first use, in case a static selector is initialised before `start_is_noted`, and never destroyed.
  static Start const* const start = new Start;
  return *start;
}

JARNEVON_LOCAL inline bool const start_is_noted = (at_start(), true);

/// Where a relative JARNEVON_RECORD starts. An application that sets the variable itself means the folder it is in.
JARNEVON_LOCAL inline std::string record_folder(std::string const& record) {
  return record == at_start().record ? at_start().folder : current_folder();
}

/// The file for one `path` of JARNEVON_TABLE. If the start folder lacks it, the current folder may have it.
JARNEVON_LOCAL inline std::string table_path(std::string const& table, std::string const& path) {
  if (table != at_start().table) return path;
  auto const from_start = path_from(at_start().folder, path);
  return access(from_start.c_str(), F_OK) == 0 ? from_start : path;
}

}  // namespace jarnevon::detail
