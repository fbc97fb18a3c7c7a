#!/bin/bash
# one_error.sh INCLUDE_DIR: an old standard or table header, or a macro inside a namespace, gives one error that says so.
. "$(dirname "$0")/../../support/script.sh"
include=$1

one_error() {
  ! c++ -fsyntax-only -I"$include" "${@:2}" >out 2>&1 || fail "this compiled: $*"
  [ "$(grep -c 'error' out)" = 1 ] || fail "$* gave: $(cat out)"
  expect out "$1"
}

for header in jarnevon core/core table/load backend/backend tune/tunable cli/main ops/gemm/gemm graph/builder; do
  one_error 'needs C++20' -std=c++17 -x c++ "$include/jarnevon/$header.hpp" -w
done
one_error 'make it again with `jarnevon embed' -std=c++20 -fno-diagnostics-show-caret -x c++ "$include/jarnevon/table/embedded.hpp"
for use in 'struct S { int n; }; JARNEVON_ADAPT_STRUCT(S, n);' 'enum class E { a }; JARNEVON_ADAPT_ENUM(E, a);'; do
  printf '#include <jarnevon/core/core.hpp>\nnamespace mine { %s }\n' "$use" >inside.cpp
  one_error 'move the macro out of the namespace' -std=c++20 inside.cpp
done
