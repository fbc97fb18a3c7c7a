#!/bin/sh
# Fuzzes the table and profile readers for SECONDS (600) with clang's libFuzzer: tests/table/fuzz.sh [SECONDS]
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build-fuzz
mkdir -p "$work/corpus"
cp "$root"/tests/table/version_*.csv "$work/corpus/"
for profile in "$root"/tests/profile/version_*.csv; do cp "$profile" "$work/corpus/profile_${profile##*/}"; done
"${FUZZ_CXX:-clang++}" -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I"$root/include" -I"$root/src" "$root/tests/table/fuzz_reader.cpp" -o "$work/fuzz_reader"
cd "$work"
./fuzz_reader -max_total_time="${1:-600}" -max_len=2048 -timeout=10 corpus
