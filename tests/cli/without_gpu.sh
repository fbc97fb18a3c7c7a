#!/bin/sh
# without_gpu.sh PROGRAM: a GPU build explains without a GPU, and either runs rightly or says plainly that there is none.
. "$(dirname "$0")/../support/script.sh"
"$1" explain spmv rows=8 nnz=80000000 --device mi300x >out
expect out long-row

if "$1" run reduce n=5 >out 2>&1; then
  grep -Eq '^verified +yes' out || fail "$(cat out)"
  "$1" tune reduce n=5 --top 2 --rotating 1 -o t.csv >out 2>&1 || fail "$(cat out)"
  [ "$(grep -c ',ok,' t.csv)" = 2 ] || fail "$(cat t.csv)"
fi

export HIP_VISIBLE_DEVICES=-1 CUDA_VISIBLE_DEVICES=-1 SIMULATOR_GPUS=0
for command in "run reduce n=5" "tune reduce n=5 -o none.csv"; do
  ! "$1" $command >out 2>&1 || fail "this succeeded without a GPU: $command"
  expect out 'this is a GPU build, but no GPU'
done
