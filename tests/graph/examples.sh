#!/bin/sh
# examples.sh PROGRAM EXAMPLE EXAMPLES_FOLDER COMPILER: the plan for the JSON graph serves the same graph built in C++.
. "$(dirname "$0")/../support/script.sh"
"$1" schedule "$3/conjugate_gradient.graph.json" -o plan.csv --embed plan.hpp --name solver::plan >out
expect out "proved optimal"
expect plan.csv "start,invert the diagonal"

"$2" plan.csv >out
expect out "the solutions differ by 0"
if grep -q "falling back" out; then fail "$(cat out)"; fi

"$2" plan.csv 4 >out
expect out "falling back to program order: plan.csv:2: the plan is stale"

printf '#include <cstdio>\n#include "plan.hpp"\nint main() { std::fwrite(solver::plan.data(), 1, solver::plan.size(), stdout); }\n' >print.cpp
"$4" -std=c++20 print.cpp -o print
./print | cmp - plan.csv
