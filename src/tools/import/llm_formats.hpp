#pragma once

#include "tools/import/formats.hpp"
#include "tools/import/python_json.hpp"

// The files that LLM runtimes keep.
namespace jarnevon::tools {

/// One `KERNEL.autotune.json` of Triton's cache.
ImportedTimings read_triton_cache(ImportRequest const& request, Json const& file);

/// vLLM's and SGLang's `E=8,N=14336,device_name=NAME.json`: a winner for each number of tokens.
ImportedTimings read_moe_configs(ImportRequest const& request, Json const& file);

}  // namespace jarnevon::tools
