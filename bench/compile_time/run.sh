#!/usr/bin/env bash
# What Jarnevon adds to a GPU compiler's time, against a hand-written choice among the same kernels: for a GEMM whose
# 1,024 configurations are filtered to 64 kernels, and for the source of examples/consumer that holds its 12.
#
#   bench/compile_time/run.sh [ROUNDS [GPU_TARGET...]]      (3 rounds, gfx90a and gfx1030; sm_90 takes nvcc)
#
# Prints each case's least CPU time, and its object's size. Fails if an object's kernels are not exactly its baseline's.
set -euo pipefail
export LC_ALL=C HIP_PLATFORM=amd
cd "$(dirname "$0")"
root=$(realpath ../..)
rounds=${1:-3}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(gfx90a gfx1030)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compiler=(hipcc "${targets[@]/#/--offload-arch=}")
plain=(-Wno-unused-command-line-argument -x c++)
kernel_symbol='_Z[A-Za-z0-9_]+\.kd'  # Each kernel in the device code has such a descriptor.
if [[ ${targets[0]} == sm_* ]]; then
  compiler=(nvcc -x cu "-arch=${targets[0]}" --expt-relaxed-constexpr -Xfatbin=--compress=false
    -I"$root/include/jarnevon/backend/hip_on_cpu")
  plain=()
  kernel_symbol='\.nv\.info\._Z(11gemm|14softmax)_kernel[A-Za-z0-9_]+'
fi

# compile CASE SOURCE [OPTION...]
compile() {
  local TIMEFORMAT='%U %S'
  echo "round $round of $rounds: $1" >&2
  { time "${compiler[@]}" -std=c++20 -O3 "${@:3}" -I"$root/include" -c "$2" -o "$work/$1.o" 2>&3; } 3>&2 2>>"$work/$1.times"
}

c++ -std=c++20 -I"$root/include" -I"$root/src" "$root/src/embed/main.cpp" -o "$work/embed"
"$work/embed" "$root/examples/consumer/tuned.csv" "$work/softmax_table.hpp" softmax_table

for ((round = 1; round <= rounds; ++round)); do
  compile by_hand by_hand.cpp
  compile dispatch with_dispatch.cpp
  compile select with_select.cpp
  compile selector_compiled with_selector.cpp -DJARNEVON_COMPILED
  compile select_header_only with_select.cpp -include jarnevon/jarnevon.hpp
  compile selector_header_only with_selector.cpp
  compile softmax_by_hand softmax_by_hand.cpp
  compile softmax "$root/examples/consumer/softmax.cpp" -DJARNEVON_COMPILED -I"$work"
  compile implementation "$root/src/compiled/implementation.cpp" "${plain[@]}"
done

seconds() { awk '{ print $1 + $2 }' "$work/$1.times" | sort -g | head -n 1; }
kernels() { { grep -aoE "$kernel_symbol" "$work/$1.o" || true; } | sort -u; }

# report KERNELS BASELINE CASE...
report() {
  for name in "${@:2}"; do
    awk -v name="$name" -v time="$(seconds "$name")" -v base="$(seconds "$2")" -v bytes="$(wc -c <"$work/$name.o")" \
      'BEGIN { printf "%-20s %11.1f %7.1f %7.2f %10.2f\n", name, time, time - base, time / base, bytes / 1e6 }'
    if [[ $(kernels "$name" | wc -l) != "$1" || $(kernels "$name") != "$(kernels "$2")" ]]; then
      echo "$name does not hold exactly the $1 kernels of $2" >&2
      exit 1
    fi
  done
}

printf '%-20s %11s %7s %7s %10s\n' case cpu_seconds added ratio megabytes
report 64 by_hand dispatch select selector_compiled select_header_only selector_header_only
report 12 softmax_by_hand softmax
printf '%-20s %11.1f\n' implementation "$(seconds implementation)"
