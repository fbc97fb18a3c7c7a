#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/table/detail/file/read.hpp>
#include <jarnevon/table/loaded.hpp>

namespace jarnevon {

namespace detail {

JARNEVON_LOCAL LoadedTable load_rows(Table rows, std::vector<std::string> messages = {});

JARNEVON_COLD inline LoadedTable load_text(TableText read, std::string_view name) {
  if (!read.error.empty()) {
    auto const status = name.empty()   ? LoadStatus::no_path
                        : read.missing ? LoadStatus::not_found
                                       : LoadStatus::read_error;
    return LoadedTable{Loading{status, {located(name, 0, read.error)}}};
  }
  std::vector<std::string> messages;
  for (auto const& fault : read.malformed) messages.push_back(located(name, fault.line, fault.cause));
  return load_rows(std::move(read.table), std::move(messages));
}

}  // namespace detail

JARNEVON_DEFINITION LoadedTable load_table(std::string const& path) {
  return detail::load_text(detail::read_table(path), path);
}

JARNEVON_DEFINITION LoadedTable load_table(std::span<std::byte const> bytes) {
  return detail::load_text(detail::parse_table({reinterpret_cast<char const*>(bytes.data()), bytes.size()}), "<bytes>");
}

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/table/detail/lookup/pack.hpp>
#endif
