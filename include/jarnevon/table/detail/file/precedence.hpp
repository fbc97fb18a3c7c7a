#pragma once

#include <algorithm>
#include <string_view>
#include <tuple>

#include <jarnevon/table/detail/file/row.hpp>

// The two orders of rows: which of a problem's rows serves first, and which of two rows for one candidate is kept.
namespace jarnevon::detail {

/// Fastest first, then winners without a time, then the rows that do not serve.
inline bool serves_before(Row const& left, Row const& right) {
  auto const key = [](Row const& row) {
    return std::tuple{!serves(row.status), has_time(row.status) ? RowStatus::ok : row.status,
                      row.time_us - row.margin_us, row.candidate};
  };
  return key(left) < key(right);
}

/// Compares runs of digits as numbers, so that "hip-6.10" follows "hip-6.4", and "n=200" follows "n=30".
constexpr bool naturally_before(std::string_view left, std::string_view right) {
  auto const [left_end, right_end] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
  auto const digits = [](auto at, auto end) { return std::find_if_not(at, end, is_digit) - at; };
  auto const left_digits = digits(left_end, left.end());
  auto const right_digits = digits(right_end, right.end());
  if (left_digits != right_digits) return left_digits < right_digits;
  return right_end != right.end() && (left_end == left.end() || *left_end < *right_end);
}

/// How much a row knows of its candidate. A row never replaces one that knows more.
constexpr int evidence_of(RowStatus status) {
  switch (status) {
    case RowStatus::left_out: return 0;
    case RowStatus::won: return 1;
    case RowStatus::unchecked: return 2;
    default: return 3;
  }
}

/// Of two rows for one candidate and problem, whether `left` is the one to keep. It is a total order, so merging in any
/// order gives one result. docs/tables.md lists its steps.
inline bool supersedes(Row const& left, Row const& right) {
  auto const before_toolchain = [](Row const& row) {
    return std::tuple{!row.doubtful, row.revision, evidence_of(row.status), !row.is_provisional()};
  };
  auto const after_toolchain = [](Row const& row) {
    return std::tuple{row.status == RowStatus::wrong,
                      row.status,
                      row.runs,
                      -row.time_us,
                      -row.spread_us,
                      row.margin_us,
                      row.data,
                      row.extra};
  };
  if (before_toolchain(left) != before_toolchain(right)) return before_toolchain(left) > before_toolchain(right);
  if (left.toolchain != right.toolchain) return naturally_before(right.toolchain, left.toolchain);
  return after_toolchain(left) > after_toolchain(right);
}

}  // namespace jarnevon::detail
