#!/bin/sh
# expect_error.sh MESSAGE COMPILER ARGUMENT...: the first error must be our MESSAGE, and the whole output short.
message=$1
shift
output=$("$@" 2>&1) && { echo "it compiled"; exit 1; }
echo "$output"
echo "$output" | grep -m1 'error' | grep -qF "jarnevon: $message" || { echo "the first error is not: $message"; exit 1; }
[ "$(echo "$output" | wc -l)" -le 40 ] || { echo "the diagnostics are too long"; exit 1; }
