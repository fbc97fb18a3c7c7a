#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/pack.hpp>
#include <jarnevon/table/detail/read.hpp>

namespace jarnevon {

enum class LoadStatus : std::uint8_t { ok, not_found, read_error, no_path };

constexpr std::string_view name_of(LoadStatus status) {
  constexpr std::string_view names[] = {"ok", "not-found", "read-error", "no-path"};
  return names[static_cast<std::size_t>(status)];
}

/// A read-only table for selectors. Copies share it, across threads too. One that failed to load is empty.
class LoadedTable {
 public:
  /// An embedded table, used in place.
  LoadedTable(PackedTable const& embedded) : packed_(embedded) {}

  /// For the library.
  LoadedTable(detail::TableText read, std::string_view name) {
    if (!read.error.empty()) {
      status_ = name.empty() ? LoadStatus::no_path : read.missing ? LoadStatus::not_found : LoadStatus::read_error;
      messages_.push_back(detail::located(name, 0, read.error));
      return;
    }
    for (auto const& fault : read.malformed) messages_.push_back(detail::located(name, fault.line, fault.cause));
    pack_ = std::make_shared<detail::Pack const>(std::move(read.table));
    packed_ = pack_->view();
  }

  LoadStatus status() const { return status_; }

  /// Why loading failed, or else the line and cause of each malformed row. The other rows serve.
  std::vector<std::string> const& messages() const { return messages_; }

  /// Valid while this or a copy lives.
  PackedTable const& packed() const { return packed_; }

 private:
  std::shared_ptr<detail::Pack const> pack_;
  PackedTable packed_;
  LoadStatus status_ = LoadStatus::ok;
  std::vector<std::string> messages_;
};

/// Reads a table file. It takes no lock and writes nothing, so any number of processes can share the file.
inline LoadedTable load_table(std::string const& path) { return {detail::read_table(path), path}; }

/// Reads the bytes of a table file. They need not outlive the call.
inline LoadedTable load_table(std::span<std::byte const> bytes) {
  return {detail::parse_table({reinterpret_cast<char const*>(bytes.data()), bytes.size()}), "<bytes>"};
}

}  // namespace jarnevon
