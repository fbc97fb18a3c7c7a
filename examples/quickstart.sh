#!/bin/sh
# examples/quickstart.sh [FILE.mtx]: builds build/bin/jarnevon, and shows the loop on a sparse matrix.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
matrix=
if [ $# -gt 0 ]; then
  [ -r "$1" ] || { echo "quickstart: cannot read $1" >&2; exit 1; }
  matrix=$(realpath -- "$1")
fi
cd "$root"
. cmake/setup.sh

preset=$(detect_preset)
install_packages $program_packages
echo "Building with the $preset backend" >&2
configure "$preset" -DJARNEVON_BUILD_TESTS=OFF -DJARNEVON_BUILD_BENCHMARKS=OFF
cmake --build build --target jarnevon >&2

mkdir -p build/quickstart
table=build/quickstart/table.csv
rm -f $table
if [ -z "$matrix" ]; then
  # A power law: the row of rank r has about 900 / r^0.8 entries.
  matrix=build/quickstart/power_law.mtx
  awk 'BEGIN {
    size = 1000
    for (rank = 1; rank <= size; ++rank) entries += length_of[rank] = int(900 / rank ^ 0.8)
    print "%%MatrixMarket matrix coordinate integer general"
    print size, size, entries
    for (rank = 1; rank <= size; ++rank)
      for (i = 0; i < length_of[rank]; ++i) print rank * 389 % size + 1, (rank + i * 7) % size + 1, (rank + i) % 9 + 1
  }' >$matrix
fi

step() {
  printf '\n== %s\n$ jarnevon' "$1"
  shift
  printf ' %s' "$@"
  printf '\n\n'
  build/bin/jarnevon "$@"
}
step "The heuristic picks a kernel, says why, and runs it" run spmv --matrix "$matrix"
step "Every candidate is checked and timed" tune spmv --matrix "$matrix" -o $table
step "The table now decides" run spmv --matrix "$matrix" --table $table
