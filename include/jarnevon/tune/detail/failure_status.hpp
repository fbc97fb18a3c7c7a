#pragma once

#include <string_view>

#include <jarnevon/core/status.hpp>
#include <jarnevon/table/detail/file/row_status.hpp>

// What the machine, the compiler or the caller did has the status `left_out`, which rules nothing out and is tried
// again.
namespace jarnevon::detail {

/// For a failure of which only the message is known: a runtime's error, or an exception.
constexpr RowStatus row_status_of(std::string_view message) {
  bool const is_the_machines = is_missing_code(message) || message.find(out_of_memory_text) != std::string_view::npos;
  return is_the_machines ? RowStatus::left_out : RowStatus::crashed;
}

/// For a launch that failed.
constexpr RowStatus row_status_of(Status status) {
  switch (status.code) {
    case StatusCode::declined:
    case StatusCode::grid_too_large: return RowStatus::not_compiled;
    case StatusCode::backend_error: return row_status_of(std::string_view{status.message});
    default: return RowStatus::left_out;
  }
}

}  // namespace jarnevon::detail
