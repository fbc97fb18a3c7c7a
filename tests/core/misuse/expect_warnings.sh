#!/bin/sh
# expect_warnings.sh COMPILER ARGUMENT...: it must compile, and suggest the right name of every optional member.
output=$("$@" 2>&1) || { echo "$output"; exit 1; }
for member in supports workspace_bytes determinism details revision accepts features field_rules general; do
  echo "$output" | grep -q "warning.*jarnevon: .*did you mean .$member.?" && continue
  echo "$output"
  echo "there is no warning about $member"
  exit 1
done
