#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/import.hpp"

// Each reader recognises its format by content, and gives nothing for any other.
namespace jarnevon::tools {

struct ImportedTiming {
  std::string device;  ///< Empty if the file does not say.
  std::string workload;
  std::string candidate;
  RowStatus status = RowStatus::ok;
  double time_us = 0;
};

struct ImportedTimings {
  std::string operation = {};  ///< Empty if the file does not say.
  std::vector<ImportedTiming> timings = {};
};

/// Kernel Tuner caches, T4 results and Kernel Launcher wisdom.
std::optional<ImportedTimings> read_tuner_json(Context const& context, ImportRequest const& request,
                                               std::string_view text);

/// Logs of hipblaslt-bench and rocblas-bench commands, those libraries' tuning files, and TunableOp results.
std::optional<Profile> read_gemm_log(Context const& context, ImportRequest const& request, std::string_view text);

}  // namespace jarnevon::tools
