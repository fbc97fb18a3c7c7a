#!/usr/bin/env bash
# What Jarnevon adds to hipcc's time: 1,024 configurations filtered to 64 kernels, against a hand-written switch.
#
#   bench/compile_time/run.sh [ROUNDS [GPU_TARGET...]]      (3 rounds, gfx90a and gfx1030)
#
# Prints each source's least CPU time. Fails if an object does not hold exactly the switch's 64 kernels.
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
rounds=${1:-3}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(gfx90a gfx1030)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

with_kernels=(by_hand with_dispatch with_select with_selector)
TIMEFORMAT='%U %S'
for ((round = 1; round <= rounds; ++round)); do
  for name in "${with_kernels[@]}" selector_alone; do
    echo "round $round of $rounds: $name" >&2
    language=("${targets[@]/#/--offload-arch=}")
    [[ $name != selector_alone ]] || language=("${language[0]}" -Wno-unused-command-line-argument -x c++)
    { time hipcc -std=c++20 -O3 "${language[@]}" -I"$here/../../include" -c "$here/$name.cpp" -o "$work/$name.o" 2>&3; } \
      3>&2 2>>"$work/$name.times"
  done
done

seconds() { awk '{ print $1 + $2 }' "$work/$1.times" | sort -g | head -n 1; }
# Each kernel in the device code has a descriptor, whose symbol ends in .kd.
kernels() { { grep -aoE '_Z[A-Za-z0-9_]+\.kd' "$work/$1.o" || true; } | sort -u; }

printf '%-16s %11s %7s %8s\n' source cpu_seconds ratio kernels
for name in "${with_kernels[@]}" selector_alone; do
  awk -v name="$name" -v time="$(seconds "$name")" -v base="$(seconds by_hand)" -v count="$(kernels "$name" | wc -l)" \
    'BEGIN { printf "%-16s %11.1f %7.2f %8d\n", name, time, time / base, count }'
done
for name in "${with_kernels[@]}"; do
  if [[ $(kernels "$name" | wc -l) != 64 || $(kernels "$name") != "$(kernels by_hand)" ]]; then
    echo "$name does not hold exactly the 64 kernels of the switch" >&2
    exit 1
  fi
done
