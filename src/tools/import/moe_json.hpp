#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <jarnevon/table/detail/file/table.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct ExportRequest {
  std::string operation = {};
  std::string device = {};
  std::vector<std::int64_t> tokens = {};  ///< Beside those that have rows.
};

/// The table's choices as vLLM's and SGLang's fused-MoE files: the text of each, by its name.
std::map<std::string, std::string> export_moe_configs(Context const& context, Table const& table,
                                                      ExportRequest const& request);

}  // namespace jarnevon::tools
