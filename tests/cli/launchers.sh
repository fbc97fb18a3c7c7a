#!/bin/sh
# launchers.sh PROGRAM: with `--shard auto`, a Slurm array and real Open MPI each cover every problem exactly once.
. "$(dirname "$0")/../support/script.sh"
program=$1
{ echo n; seq 1 10; } >shapes.csv
tune="tune reduce --profile shapes.csv --top 1 --shard auto"

expect_each_once() {
  [ "$(cat "$@" | grep -c '^measured')" = 10 ] || fail "there are not 10 rows in $*"
  "$program" table check "$@" --covers shapes.csv --op reduce >/dev/null || fail "a shape is missing from $*"
}

for task in 10 12 14; do
  SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_STEP=2 SLURM_ARRAY_TASK_COUNT=3 \
    "$program" $tune -o array-%r.csv >/dev/null 2>&1
done
expect_each_once array-0.csv array-1.csv array-2.csv

for rank in 0 1; do
  PMI_RANK=$rank PMI_SIZE=2 SLURM_LOCALID=$rank "$program" $tune -o pmi-%r.csv >/dev/null 2>&1
done
expect_each_once pmi-0.csv pmi-1.csv

command -v mpirun >/dev/null || skip "mpirun is not installed"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm_rsh_agent=false OMPI_MCA_oob_tcp_if_include=lo
mpirun --oversubscribe -n 4 "$program" $tune -o rank-%r.csv >log 2>&1 || fail "$(cat log)"
expect_each_once rank-0.csv rank-1.csv rank-2.csv rank-3.csv
mpirun --oversubscribe -n 4 "$program" $tune -o shared.csv >log 2>&1 || fail "$(cat log)"
expect_each_once shared.csv
