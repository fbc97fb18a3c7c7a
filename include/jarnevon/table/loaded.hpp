#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/table/packed.hpp>

namespace jarnevon {

enum class LoadStatus : std::uint8_t { ok, not_found, read_error, no_path };

constexpr std::string_view name_of(LoadStatus status) {
  constexpr std::string_view names[] = {"ok", "not-found", "read-error", "no-path"};
  return names[static_cast<std::size_t>(status)];
}

namespace detail {

class Pack;

/// What came of reading a table.
struct Loading {
  LoadStatus status = LoadStatus::ok;
  std::vector<std::string> messages = {};
  std::shared_ptr<Pack const> pack = {};  ///< Owns what `packed` views.
  PackedTable packed = {};
};

}  // namespace detail

/// A read-only table for selectors. Copies share it, across threads too. One that failed to load is empty.
class LoadedTable {
 public:
  /// An embedded table, used in place.
  LoadedTable(PackedTable const& embedded) : loading_{.packed = embedded} {}

  /// For the library. Users call `load_table`.
  explicit LoadedTable(detail::Loading loading) : loading_(std::move(loading)) {}

  LoadStatus status() const { return loading_.status; }

  /// Why loading failed, or else the line and cause of each malformed row. The other rows serve.
  std::vector<std::string> const& messages() const { return loading_.messages; }

  /// Valid while this or a copy lives.
  PackedTable const& packed() const { return loading_.packed; }

 private:
  detail::Loading loading_;
};

}  // namespace jarnevon
