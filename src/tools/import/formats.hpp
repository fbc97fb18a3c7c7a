#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/import/import.hpp"

namespace jarnevon::tools {

/// What a reader gets. `request.path` is the one file whose text this is.
struct ImportSource {
  Context const& context;
  ImportRequest const& request;
  std::string_view text;

  InputError error(std::size_t line, std::string_view cause) const {
    return InputError{located(request.path, line, cause)};
  }
  void notice(std::size_t line, std::string_view what) const { context.notice(located(request.path, line, what)); }
};

struct ImportedTiming {
  std::string device;  ///< Empty if the file does not say.
  std::string workload;
  std::string candidate;
  RowStatus status = RowStatus::ok;
  double time_us = 0;
  bool wins_ties = false;
};

/// What a reader finds: timings or calls.
struct FileContents {
  std::string operation = {};  ///< Empty if the file does not say.
  std::vector<ImportedTiming> timings = {};
  std::string data = {};  ///< For the column `data` of the rows.
  Profile calls = {ProfileFlavour::imported};
  std::size_t used_lines = 0;
};

struct ImportFormat {
  std::string_view name;
  bool (*has_mark)(ImportSource const&);
  FileContents (*read)(ImportSource const&);
  std::string_view options;  ///< The flags that mean something for it, beside --op and --workload.
};

/// The format that the request names, or else the first whose mark the text has. Null if there is none.
ImportFormat const* format_of(ImportSource const& source);

/// Refuses the options that the format would ignore.
void check_options(ImportRequest const& request, ImportFormat const& format);

/// One row for each problem and candidate, with the median of its times.
Table to_rows(ImportSource const& source, FileContents const& contents);

/// `workload`, with the fields of --workload added.
std::string with_given_fields(ImportRequest const& request, std::string workload);

inline std::string without_gz(std::string const& path) {
  return path.substr(0, path.size() - (path.ends_with(".gz") ? 3 : 0));
}

/// 0 if it is no unit of time.
double microseconds_in(std::string_view unit);

/// Whether a column is called as measurements are, such as "tflops" or "deviation_us".
bool names_a_result(std::string_view column);

FileContents read_kernel_tuner_cache(ImportSource const& source);
FileContents read_t4_results(ImportSource const& source);
FileContents read_wisdom(ImportSource const& source);
FileContents read_triton_cache(ImportSource const& source);
FileContents read_moe_configs(ImportSource const& source);

bool has_timing_header(ImportSource const& source);
FileContents read_timing_csv(ImportSource const& source);

bool has_bench_command(ImportSource const& source);
FileContents read_bench_log(ImportSource const& source);
FileContents read_tunableop_results(ImportSource const& source);
FileContents read_tuning_file(ImportSource const& source);

// These need zlib and yaml-cpp.
std::string gunzip(std::string const& path, std::string_view bytes);
FileContents read_profile_yaml(ImportSource const& source);

}  // namespace jarnevon::tools
