#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon::detail {

/// In the order in which a file lists them.
enum class RowKind : std::uint8_t { summary, measured, imported, classes };
inline constexpr std::string_view row_kind_names[] = {"summary", "measured", "imported", "class"};

enum class RowStatus : std::uint8_t { ok, wrong, crashed, timed_out };
inline constexpr std::string_view row_status_names[] = {"ok", "wrong", "crashed", "timed-out"};

constexpr std::string_view spelled(RowKind kind) { return row_kind_names[static_cast<std::size_t>(kind)]; }
constexpr std::string_view spelled(RowStatus status) { return row_status_names[static_cast<std::size_t>(status)]; }

template <class Enum, std::size_t Count>
constexpr std::optional<Enum> parse_name(std::string_view const (&names)[Count], std::string_view text) {
  for (std::size_t i = 0; i < Count; ++i) {
    if (equal_ignoring_case(names[i], text)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// One line of a table file. Its text belongs to the `Table` that holds it.
struct Row {
  RowKind kind = RowKind::measured;
  std::string_view operation = {};
  std::string_view device = {};
  std::string_view workload = {};
  std::string_view candidate = {};
  int revision = 0;
  std::string_view toolchain = {};
  RowStatus status = RowStatus::ok;
  double time_us = 0;
  double spread_us = 0;  ///< The standard deviation of one timed sample.
  double margin_us = 0;  ///< Credit that keeps an incumbent first when a challenger was faster only within the noise.
  std::uint64_t runs = 0;
  std::string_view data = {};   ///< What a class or summary row holds.
  std::string_view extra = {};  ///< The cells of columns that this release does not know, as "name\nvalue\n" pairs.
  std::size_t line = 0;         ///< Where it was read; 0 for a new row.

  bool is_timing() const { return kind == RowKind::measured || kind == RowKind::imported; }
  auto problem() const { return std::tie(kind, operation, device, workload); }
  auto identity() const { return std::tie(kind, operation, device, workload, candidate); }
};

/// The timing rows of one operation on one device.
struct RowGroup {
  RowKind kind = RowKind::measured;
  std::string_view operation = {};
  std::string_view device = {};

  bool holds(Row const& row) const { return row.kind == kind && row.operation == operation && row.device == device; }
  friend bool operator==(RowGroup const&, RowGroup const&) = default;
};

/// The order in which one problem's rows serve: fastest first, failures last.
inline bool serves_before(Row const& left, Row const& right) {
  auto const key = [](Row const& row) { return std::tuple{row.status, row.time_us - row.margin_us, row.candidate}; };
  return key(left) < key(right);
}

/// A summary row has "percent=99" as its workload, and the rest as its data.
inline std::optional<Cutoff> cutoff_of(Row const& row) {
  auto const after = [](std::string_view text, std::string_view name) {
    return text.starts_with(name) ? text.substr(name.size()) : "";
  };
  auto data = row.data;
  auto const percent = parse_number<double>(after(row.workload, "percent="));
  auto const threshold = parse_number<std::uint64_t>(after(take_until(data, ';'), "threshold="));
  auto const shapes = parse_number<std::uint64_t>(after(take_until(data, ';'), "shapes="));
  if (!percent || !(*percent > 0 && *percent <= 100) || !threshold || !shapes) return std::nullopt;
  return Cutoff{*percent, *threshold, *shapes};
}

}  // namespace jarnevon::detail
