#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/io/detail/versioned_row.hpp>
#include <jarnevon/table/detail/file/table.hpp>

namespace jarnevon::detail {

inline constexpr std::uint64_t table_version = 3;

enum class Column : std::uint8_t {
  kind,
  operation,
  device,
  workload,
  candidate,
  revision,
  toolchain,
  status,
  time_us,
  spread_us,
  margin_us,
  runs,
  data,
  fingerprint,
  schema_version
};
inline constexpr std::string_view column_names[] = {
    "kind",    "operation", "device",    "workload", "candidate", "revision",    "toolchain",     "status",
    "time_us", "spread_us", "margin_us", "runs",     "data",      "fingerprint", "schema_version"};

/// A table as it was read: whole rows in the file's order, and the lines that were not.
struct TableText {
  Table table = {};
  std::vector<Malformed> malformed = {};
  std::string error = {};  ///< Why the file is no table at all; empty if it is one.
  bool missing = false;
};

JARNEVON_LOCAL TableText parse_table(std::string_view text);
JARNEVON_LOCAL TableText read_table(std::string const& path);

}  // namespace jarnevon::detail

#if JARNEVON_DEFINITIONS
#include <jarnevon/table/detail/file/reader.hpp>
#endif
