#!/bin/sh
# without_gpu.sh PROGRAM: a GPU build explains without a GPU, and either runs or says plainly that there is none.
. "$(dirname "$0")/../support/script.sh"
"$1" explain spmv rows=8 nnz=80000000 --device mi300x >out
expect out long-row
for command in "run reduce n=5" "tune reduce n=5 -o t.csv"; do
  "$1" $command >out 2>&1 || expect out 'this is a GPU build, but no GPU'
done
