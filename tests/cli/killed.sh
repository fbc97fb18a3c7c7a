#!/bin/sh
# killed.sh PROGRAM: `kill -9` at many moments loses no finished problem, and the next run resumes.
. "$(dirname "$0")/../support/script.sh"
program=$1
{ echo n; seq 1000 1149; } >shapes.csv
: >out

for delay in 0.01 0.13 0.07 0.21 0.03 0.17 0.11 0.05 0.19 0.09; do
  "$program" tune reduce --profile shapes.csv --top 3 -o t.csv >>out 2>/dev/null &
  sleep $delay
  kill -9 $! 2>/dev/null || true
  wait $! 2>/dev/null || true
  [ -e t.csv ] || continue
  "$program" table check t.csv >/dev/null || fail "the table is damaged"
  for size in $(sed -n 's/^reduce //p' out); do expect t.csv ",$size;"; done
done

"$program" tune reduce --profile shapes.csv --top 3 -o t.csv >>out 2>/dev/null
"$program" table check t.csv --covers shapes.csv --op reduce >/dev/null || fail "a shape is missing"
[ -z "$(grep '^reduce ' out | sort | uniq -d)" ] || fail "a finished problem was measured again"
