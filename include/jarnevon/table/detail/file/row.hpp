#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/detail/file/row_status.hpp>
#include <jarnevon/table/detail/file/variant.hpp>
#include <jarnevon/table/summary.hpp>

namespace jarnevon::detail {

/// In the order in which a file lists them.
enum class RowKind : std::uint8_t { summary, device, buckets, measured, imported, suspect, classes };
inline constexpr std::string_view row_kind_names[] = {"summary",  "device",  "buckets", "measured",
                                                      "imported", "suspect", "class"};

constexpr std::string_view spelled(RowKind kind) { return row_kind_names[static_cast<std::size_t>(kind)]; }

/// The data of a row whose candidate was checked and timed once, in a race that did not finish.
inline constexpr std::string_view provisional_data = "provisional";

/// A search numbers its times in the order in which it found them: "provisional evaluation=7".
inline constexpr std::string_view evaluation_data = "evaluation=";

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
  double margin_us = 0;  ///< Subtracted from the previous winner's time, so that noise does not replace it.
  std::uint64_t runs = 0;
  std::string_view data = {};         ///< What a row that is no timing holds, or why a candidate did not run.
  std::string_view fingerprint = {};  ///< Of the code that was measured; empty if that is unknown.
  std::string_view extra = {};  ///< The cells of columns that this release does not know, as "name\nvalue\n" pairs.
  std::size_t line = 0;         ///< Where it was read; 0 for a new row.
  bool doubtful = false;        ///< It crashed or timed out like all its rivals, so the machine may be to blame.

  /// The oldest format that can hold the row.
  int version() const {
    if (kind == RowKind::suspect) return 3;
    return kind == RowKind::device || kind == RowKind::buckets || status > RowStatus::timed_out ? 2 : 1;
  }
  /// An imported operation has no revisions, although a replay may have left one in the row.
  int counted_revision() const { return kind == RowKind::imported ? 0 : revision; }
  bool is_provisional() const { return has_time(status) && data.starts_with(provisional_data); }
  /// 0 unless a search found it.
  int evaluation() const {
    auto const at = data.find(evaluation_data);
    return at == std::string_view::npos ? 0 : parse_number<int>(data.substr(at + evaluation_data.size())).value_or(0);
  }
  bool is_timing() const { return kind == RowKind::measured || kind == RowKind::imported; }
  auto problem() const { return std::tie(kind, operation, device, workload); }
  auto identity() const { return std::tie(kind, operation, device, workload, candidate); }
};

constexpr Variant variant_of(Row const& row) { return {row.candidate, row.revision, row.fingerprint}; }

/// The timing rows of one operation on one device.
struct RowGroup {
  RowKind kind = RowKind::measured;
  std::string_view operation = {};
  std::string_view device = {};

  bool holds(Row const& row) const { return row.kind == kind && row.operation == operation && row.device == device; }
  friend bool operator==(RowGroup const&, RowGroup const&) = default;
};

/// A summary row has "percent=99" as its workload, and the rest as its data.
JARNEVON_COLD inline std::optional<Cutoff> cutoff_of(Row const& row) {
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
