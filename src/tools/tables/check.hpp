#pragma once

#include <set>
#include <string>
#include <vector>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct CheckRequest {
  std::vector<std::string> paths = {};
  std::string toolchain = {};  ///< Rows from any other are aged. By default it is this program's.
  std::string shapes = {};     ///< A profile whose shapes must have valid rows.
  std::string operation = {};
  std::string device = {};
  double hot = 100;
  bool allow_wrong = false;
};

/// Each list holds one message for each finding.
struct Findings {
  std::size_t rows = 0;
  std::size_t aged = 0;
  std::size_t unchecked = 0;  ///< Measured rows of operations that this program lacks.
  std::vector<std::string> invalid;
  std::vector<std::string> malformed;
  std::vector<std::string> stale;
  std::vector<std::string> uncovered;
  std::vector<std::string> wrong;
  std::set<std::string> aged_problems;
  bool passed = false;
};

/// Validates every row by the rules that look-up applies.
Findings check_tables(Context const& context, CheckRequest const& request);

}  // namespace jarnevon::tools
