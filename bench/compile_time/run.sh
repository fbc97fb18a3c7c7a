#!/usr/bin/env bash
# What Jarnevon adds to hipcc's time: 1,024 configurations filtered to 64 kernels, against a hand-written switch.
#
#   bench/compile_time/run.sh [ROUNDS [GPU_TARGET...]]      (3 rounds, gfx90a and gfx1030)
#
# Prints each case's least CPU time. Fails if an object does not hold exactly the switch's 64 kernels.
set -euo pipefail
export LC_ALL=C HIP_PLATFORM=amd
here=$(cd "$(dirname "$0")" && pwd)
rounds=${1:-3}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(gfx90a gfx1030)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# compile CASE SOURCE [OPTION...]
compile() {
  local TIMEFORMAT='%U %S'
  echo "round $round of $rounds: $1" >&2
  { time hipcc -std=c++20 -O3 "${targets[@]/#/--offload-arch=}" "${@:3}" -I"$here/../../include" -c "$here/$2" \
    -o "$work/$1.o" 2>&3; } 3>&2 2>>"$work/$1.times"
}

with_kernels=(by_hand dispatch select selector_compiled select_header_only selector_header_only)
for ((round = 1; round <= rounds; ++round)); do
  compile by_hand by_hand.cpp
  compile dispatch with_dispatch.cpp
  compile select with_select.cpp
  compile selector_compiled with_selector.cpp -DJARNEVON_COMPILED
  compile select_header_only with_select.cpp -include jarnevon/jarnevon.hpp
  compile selector_header_only with_selector.cpp
  compile implementation ../../src/compiled/implementation.cpp -Wno-unused-command-line-argument -x c++
done

seconds() { awk '{ print $1 + $2 }' "$work/$1.times" | sort -g | head -n 1; }
# Each kernel in the device code has a descriptor, whose symbol ends in .kd.
kernels() { { grep -aoE '_Z[A-Za-z0-9_]+\.kd' "$work/$1.o" || true; } | sort -u; }

printf '%-20s %11s %7s %8s\n' case cpu_seconds ratio kernels
for name in "${with_kernels[@]}" implementation; do
  awk -v name="$name" -v time="$(seconds "$name")" -v base="$(seconds by_hand)" -v count="$(kernels "$name" | wc -l)" \
    'BEGIN { printf "%-20s %11.1f %7.2f %8d\n", name, time, time / base, count }'
done
for name in "${with_kernels[@]}"; do
  if [[ $(kernels "$name" | wc -l) != 64 || $(kernels "$name") != "$(kernels by_hand)" ]]; then
    echo "$name does not hold exactly the 64 kernels of the switch" >&2
    exit 1
  fi
done
