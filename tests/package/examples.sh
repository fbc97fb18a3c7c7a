#!/usr/bin/env bash
# examples.sh FOLDER EXAMPLE runs one of the built examples as docs/tutorial.md does.
bin=$1
source "$(dirname "$0")/check.sh"
row_sum=$root/examples/02_tune

01_first_kernel() {
  succeeds "$bin/01_first_kernel"
  printed "the operation's own choice"
}

02_tune() {
  succeeds "$bin/02_tune" explain row-sum rows=100 columns=40 --device mi300x
  printed "lanes 8"
  succeeds "$bin/02_tune" tune --profile "$row_sum/shapes.csv" --rotating 0 -o tuned.csv
  [[ $(grep -c ',ok,' tuned.csv) == 36 ]] || fail "not all of 12 candidates passed on 3 shapes"
  succeeds "$bin/02_tune" table check tuned.csv --json
  printed '"aged": 0'
}

03_embed_table() {
  export JARNEVON_BORROW=host-cu4-wave64  # So that the rows serve on a GPU too.
  succeeds "$bin/03_embed_table"
  printed "measured"
  did_not_print "(99999"
  {
    head -n 1 "$row_sum/tuned.csv"
    grep -F 'columns=1000,tile;block_size=256;lanes=8;unroll=4,' "$row_sum/tuned.csv" | sed -E 's/,ok,[^,]*/,ok,99999/'
  } >override.csv
  JARNEVON_TABLE=override.csv succeeds "$bin/03_embed_table"
  printed "(99999.000 us)"
}

04_hot_shapes() {
  JARNEVON_RECORD=profile.csv succeeds "$bin/04_hot_shapes"
  printed "24058 calls, 0 served"
  # Ranks 1 to 7 make 23,869 of the calls, the first count that reaches 99%.
  succeeds "$bin/02_tune" tune --profile profile.csv --hot 99 --top 2 --rotating 0 -o hot.csv
  printed "tuned 7"
  JARNEVON_TABLE=hot.csv succeeds "$bin/04_hot_shapes"
  printed "23869 served"
  printed "summary shapes=40 matched=7 fellback=33 invalidated=0"
  succeeds "$bin/02_tune" table check hot.csv --covers profile.csv --hot 99
  fails "$bin/02_tune" table check hot.csv --covers profile.csv
}

05_fixture() {
  succeeds "$bin/05_fixture" tune rows=5 columns=70 --rotating 0 -o tuned.csv
  [[ $(grep -c ',ok,' tuned.csv) == 12 ]] || fail "not all of 12 candidates passed"
  succeeds "$bin/05_fixture" prune tuned.csv --keep 2 -o few.csv
  did_not_print "may be left without a candidate"  # A declared operation needs none, whoever wrote its tuner.
}

# This and the next tune while they are built.
06_attention() {
  succeeds "$bin/attention_tuner" explain attention context=100 --device mi300x
  printed "block 128"
  succeeds "$bin/../bin/test_attention"
}

07_search() {
  succeeds "$bin/transpose"
  printed "reason    measured"
  local kernels
  kernels=$(nm -C "$bin/transpose" | grep -oE 'transpose_kernel<[0-9a-z, ]+>' | sort -u | wc -l)
  ((kernels >= 1 && kernels <= 12)) || fail "it ships $kernels kernels"
  printed "kernels $kernels"
  succeeds "$bin/transpose_tuner" table check "$bin/07_search/jarnevon/transpose/transpose_table.csv"
}

# What the calls try depends on the clock, but the warm-up leaves no candidate out.
08_autotune() {
  for run in first second; do
    succeeds "$bin/08_autotune"
    [[ $(grep -c ',ok,' increment.csv) == 3 ]] || fail "the $run run left no row for each of 3 candidates"
  done
}

09_strategies() {
  succeeds "$bin/09_strategies"
  printed "strategy  vendor-default"
  printed "items per thread 16"
}

10_field_kinds() {
  succeeds "$bin/10_field_kinds"
  printed "walk;order=column_major;vector_loads=false;accumulator=f64 accumulates in 8 bytes"
  printed "walk;order=row_major;vector_loads=true;accumulator=f32 accumulates in 4 bytes"
}

11_split() {
  # The host side of a kernel has the kernel's name, so this holds for any compiler.
  kernels() { nm -C --defined-only "$1" | grep -oE 'launch_row_sum<[0-9, ]+>|row_sum_kernel<[0-9, ]+>' | grep -oE '<.*' | sort -u; }
  mapfile -t parts <<<"$(find "$bin" -name 'part_*.o')"
  [[ ${#parts[@]} == 2 ]] || fail "there are ${#parts[@]} parts"
  for part in "${parts[@]}"; do
    [[ $(kernels "$part" | wc -l) == 6 ]] || fail "$part does not hold half of the kernels"
  done
  [[ $(kernels "$bin/11_split" | wc -l) == 12 ]] || fail "the parts overlap"
  succeeds "$bin/11_split"
  printed "12 of 12 candidates are right"
}

chevrons() {
  expect "$bin/chevrons/kernel.hpp" '<<<rows'
  succeeds "$1" tune rows=2 columns=700 --rotating 0 -o tuned.csv
  [[ $(grep -c ',ok,' tuned.csv) == 12 ]] || fail "not all of 12 candidates passed: $(cat tuned.csv)"
}

"${@:2}"
