#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/io/detail/atomic_file.hpp>
#include <jarnevon/io/detail/csv.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

enum class FileKind : std::uint8_t { other, table, profile };

/// Whether two paths lead to one file, which need not exist yet.
inline bool is_same_file(std::string const& left, std::string const& right) {
  auto const same = [](std::string const& one, std::string const& other) {
    FileStatus first{};
    FileStatus second{};
    return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
  };
  auto const one = link_target(left);
  auto const other = link_target(right);
  return same(left, right) || (one.substr(folder_of(one).size()) == other.substr(folder_of(other).size()) &&
                               same(folder_of(one) + ".", folder_of(other) + "."));
}

/// Empty unless it is a regular file.
inline std::string start_of_file(std::string const& path) {
  if (FileStatus status{}; stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  std::string start(std::size_t{1} << 16, '\0');
  start.resize(std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start)).gcount());
  return start;
}

/// What a file holds, judged by its header.
inline FileKind kind_of_file(std::string const& path) {
  auto const start = start_of_file(path);
  auto const has_column = [&](std::string_view name) {
    CsvReader csv{start, {"schema_version", "kind", name}};
    csv.next();
    return csv.has_header();
  };
  return has_column("candidate") ? FileKind::table : has_column("calls") ? FileKind::profile : FileKind::other;
}

struct Output {
  std::string path;  ///< Empty if it was not asked for.
  FileKind kind = FileKind::other;
};

/// Refuses outputs that would destroy an input, each other, a table or a profile. Only a table may replace a table, and
/// only a profile a profile.
inline void check_outputs(std::vector<Output> const& outputs, std::vector<std::string> const& inputs) {
  for (auto const& output : outputs) {
    if (output.path.empty()) continue;
    auto const refuse = [&](std::string_view cause) { return InputError{located(output.path, 0, cause)}; };
    for (auto const* earlier = outputs.data(); earlier != &output; ++earlier) {
      if (!earlier->path.empty() && is_same_file(earlier->path, output.path))
        throw refuse("two outputs name this file");
    }
    auto const present = kind_of_file(output.path);
    if (present == output.kind && present != FileKind::other) continue;
    for (auto const& input : inputs) {
      if (!input.empty() && is_same_file(input, output.path)) throw refuse("the output would replace this input");
    }
    if (present == FileKind::other) continue;
    throw refuse(concat("the output would replace this ", present == FileKind::table ? "table" : "profile",
                        " with a file of another kind"));
  }
}

}  // namespace jarnevon::tools
