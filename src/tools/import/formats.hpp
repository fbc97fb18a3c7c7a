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

inline std::string without_gz(std::string const& path) {
  return path.substr(0, path.size() - (path.ends_with(".gz") ? 3 : 0));
}

/// 0 if it is no unit of time.
double microseconds_in(std::string unit);

/// A CSV file with a column of times.
std::optional<ImportedTimings> read_timing_csv(ImportRequest const& request, std::string_view text);

/// Kernel Tuner caches, T4 results, Kernel Launcher wisdom, Triton's autotune cache, and fused-MoE configurations.
std::optional<ImportedTimings> read_tuner_json(Context const& context, ImportRequest const& request,
                                               std::string_view text);

/// Logs of hipblaslt-bench and rocblas-bench commands, those libraries' tuning files, and TunableOp results.
std::optional<Profile> read_gemm_log(Context const& context, ImportRequest const& request, std::string_view text);

// These come with the component `formats`.
std::string gunzip(std::string const& path, std::string_view bytes);
Profile read_profile_yaml(Context const& context, ImportRequest const& request, std::string_view text);

}  // namespace jarnevon::tools
