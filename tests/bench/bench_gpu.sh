#!/bin/sh
# bench_gpu.sh BIN: runs the GPU benchmark on its small shapes, and uses the table that it writes.
. "$(dirname "$0")/../support/script.sh"
bin=$1

if ! "$bin/bench_gpu" --small -o table.csv >report 2>errors; then
  grep -q 'no GPU' errors && skip "no GPU"
  fail "$(cat report errors)"
fi
expect report 'faults=0 shapes_skipped=0 '
for operation in reduce spmv fft sort gemm; do
  grep -Eq "^$operation +heuristic / tuned, geomean +[0-9]" report || fail "no figure for $operation in: $(cat report)"
  expect table.csv "measured,$operation,"
done
"$bin/jarnevon" table check table.csv
"$bin/jarnevon" explain sort n=1021 value_bytes=4 --table table.csv >explained
expect explained measured

"$bin/bench_gpu" --budget 0 reduce >report
grep -Eq '^faults=0 shapes_skipped=[1-9]' report || fail "the budget stopped nothing: $(cat report)"
