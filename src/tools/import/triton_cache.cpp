#include <map>
#include <string>

#include "tools/import/llm_formats.hpp"
#include "tools/shapes/profiles.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

ImportedTimings read_triton_cache(ImportRequest const& request, Json const& file) {
  // The key has the values of the autotuner's `key` arguments, and then the tensors' types, without their names.
  std::string workload;
  auto const& key = file.at("key");
  for (std::size_t at = 0; at < key.size(); ++at) {
    auto name = at < request.workload_columns.size() ? request.workload_columns[at] : "key_" + std::to_string(at + 1);
    std::ranges::transform(name, name.begin(), to_lower);
    if (!key.at(at).is_null()) append_field(workload, name, plain_text(key.at(at)));
  }
  auto const stem = stem_of(without_gz(request.path));
  ImportedTimings imported{stem.substr(0, stem.rfind(".autotune"))};
  for (auto const& entry : file.at("configs_timings")) {
    reading("configuration " + std::to_string(imported.timings.size() + 1), [&] {
      auto parameters = entry.at(0).get<std::map<std::string, Json>>();
      parameters.merge(entry.at(0).at("kwargs").get<std::map<std::string, Json>>());
      parameters.erase("kwargs");
      std::string id;
      for (auto const& [name, value] : parameters) {
        if (!value.is_null()) append_field(id, name, plain_text(value));
      }
      // Milliseconds: the median, and two quantiles. A configuration that failed has infinity, which is null by now.
      auto const& median = entry.at(1).is_array() ? entry.at(1).at(0) : entry.at(1);
      double const time_us = median.is_null() ? 0 : 1000 * median.get<double>();
      if (time_us <= 0 && !median.is_null() && file.at("configs_timings").size() > 1)
        throw InputError{"its time must be above zero"};
      imported.timings.push_back({"", workload, id,
                                  median.is_null() ? RowStatus::crashed
                                  : time_us > 0    ? RowStatus::ok
                                                   : RowStatus::won,
                                  time_us});
    });
  }
  return imported;
}

}  // namespace jarnevon::tools
