#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail {

/// What a row says of its candidate. Embedded headers and the fingerprints of classes hold these numbers, so a new
/// status goes at the end.
enum class RowStatus : std::uint8_t {
  ok,
  wrong,
  crashed,
  timed_out,
  not_compiled,
  left_out,   ///< The tuner lacked a handle or the workspace for it.
  unchecked,  ///< It was timed, but nobody checked its output.
  won,        ///< Another tool found it fastest, and gave no time.
};
inline constexpr std::string_view row_status_names[] = {"ok",           "wrong",    "crashed",   "timed-out",
                                                        "not-compiled", "left-out", "unchecked", "won"};

constexpr std::string_view spelled(RowStatus status) { return row_status_names[static_cast<std::size_t>(status)]; }

constexpr bool has_time(RowStatus status) { return status == RowStatus::ok || status == RowStatus::unchecked; }

/// Whether the row recommends its candidate.
constexpr bool serves(RowStatus status) { return has_time(status) || status == RowStatus::won; }

/// Whether the row rules its candidate out.
constexpr bool is_failure(RowStatus status) { return !serves(status) && status != RowStatus::left_out; }

/// Whether a sick machine could have caused the failure as well as the candidate.
constexpr bool is_breakdown(RowStatus status) { return status == RowStatus::crashed || status == RowStatus::timed_out; }

}  // namespace jarnevon::detail
