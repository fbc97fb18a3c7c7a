#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/profile/profile.hpp>
#include <jarnevon/table/detail/row.hpp>

#include "../import.hpp"

// Each reader recognises its format by content, and gives nothing for any other.
namespace jarnevon::cli {

struct ImportedTiming {
  std::string device;  ///< Empty if the file does not say.
  std::string workload;
  std::string candidate;
  detail::RowStatus status = detail::RowStatus::ok;
  double time_us = 0;
};

struct ImportedTimings {
  std::string operation = {};  ///< Empty if the file does not say.
  std::vector<ImportedTiming> timings = {};
};

/// Kernel Tuner caches, T4 results and Kernel Launcher wisdom.
std::optional<ImportedTimings> read_tuner_json(ImportCommand const& command, std::string_view text);

/// hipblaslt-bench logs, hipBLASLt tuning files and TunableOp results.
std::optional<Profile> read_gemm_log(ImportCommand const& command, std::string_view text);

}  // namespace jarnevon::cli
