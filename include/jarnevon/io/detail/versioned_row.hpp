#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <jarnevon/io/detail/csv.hpp>

namespace jarnevon::detail {

/// A row that could not be read.
struct Malformed {
  std::size_t line = 0;
  std::string cause = {};
  bool cut_short = false;  ///< It is the end of a truncated file, so it holds nothing worth keeping.
};

/// Checks a row of one of our own files, whose last column is `schema_version`: that it is whole, and that we know its
/// version.
inline std::optional<Malformed> check_versioned_row(CsvReader& reader, std::uint64_t newest_version) {
  auto const at = reader.column("schema_version");
  bool const whole = reader.fault().empty() && at + 1 == reader.header().size() && !reader[at].empty();
  if (!reader.row_ended() && !whole) {
    return Malformed{reader.line(),
                     "the last row is cut short: it has no line end, and does not end in its schema_version",
                     reader.header().empty() || at + 1 == reader.header().size()};
  }
  if (!reader.fault().empty()) return Malformed{reader.line(), reader.fault()};
  auto const version = reader.count(at);
  if (!version || *version == 0) {
    return Malformed{reader.line(), concat("schema_version is ", in_quotes(reader[at]), ", not a version")};
  }
  if (*version > newest_version) {
    return Malformed{reader.line(), concat("schema_version ", reader[at], " needs a newer release of Jarnevon")};
  }
  return std::nullopt;
}

}  // namespace jarnevon::detail
