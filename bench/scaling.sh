#!/usr/bin/env bash
# scaling.sh PROGRAM: each command at a usual size, and with ten times the workloads, candidates and operations in turn.
# It prints the growth of CPU time and of peak memory, and fails if either is above 13. Solvers are left out.
set -euo pipefail
program=$(realpath "$1")
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# make_inputs WORKLOADS CANDIDATES OPERATIONS
make_inputs() {
  awk -v w="$1" -v c="$2" -v o="$3" 'BEGIN {
    print "kind,operation,device,workload,candidate,time_us,schema_version" >"t.csv"
    print "m,n,candidate,time_us" >"times.csv"
    print "m,n,calls" >"shapes.csv"
    for (i = 1; i <= w; ++i) {
      m = 1 + i * 7919 % 4099; n = i
      print m "," n "," 1 + i % 97 >"shapes.csv"
      for (j = 1; j <= c; ++j) {
        time = 10 + (log(m * j / n / 4)) ^ 2
        print m "," n ",x=" j "," time >"times.csv"
        for (k = 1; k <= o; ++k) print "imported,op" k ",gpu,m=" m ";n=" n ",x=" j "," time ",1" >"t.csv"
      }
    }
  }'
}

commands=(
  "import times.csv -o out.csv" "table show t.csv" "table check t.csv" "table merge t.csv -o out.csv" "table diff t.csv t.csv"
  "profile show shapes.csv" "profile merge shapes.csv -o out.csv" "explain op1 m=5 n=5 --table t.csv" "rank t.csv shapes.csv --op op1"
  "embed t.csv -o out.hpp" "fit t.csv -o out.csv" "evaluate t.csv --folds 2" "report t.csv --folds 2 -o out.html" "tune --replay t.csv -o out.csv"
)
for size in "800 4 1" "8000 4 1" "800 40 1" "800 4 10"; do
  make_inputs $size
  for command in "${commands[@]}"; do
    rm -f out.*
    env time -f "$command|%U %S %M" -a -o costs "$program" $command >/dev/null 2>&1
  done
done

# The clock resolves 10 ms, so a shorter time counts as 50 ms.
awk -F'|' '{ split($2, cost, " "); seconds = cost[1] + cost[2]; if (seconds < 0.05) seconds = 0.05 }
  !($1 in time) { time[$1] = seconds; memory[$1] = cost[3]; order[++count] = $1; next }
  { line[$1] = line[$1] sprintf("  %5.1fx %4.1fx", seconds / time[$1], cost[3] / memory[$1])
    failed = failed || seconds > 13 * time[$1] || cost[3] > 13 * memory[$1] }
  END { printf "%-38s %7s  %12s  %12s  %12s\n", "", "seconds", "workloads", "candidates", "operations"
        for (i = 1; i <= count; ++i) printf "%-38s %7.2f%s\n", order[i], time[order[i]], line[order[i]]
        exit failed }' costs
