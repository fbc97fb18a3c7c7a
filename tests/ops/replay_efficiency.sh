#!/bin/sh
# replay_efficiency.sh PROGRAM DEVICE FILE LEAST: on a file of measured times, the program's geometric mean is at least LEAST.
. "$(dirname "$0")/../support/script.sh"
[ -n "${JARNEVON_DATA:-}" ] || skip "JARNEVON_DATA is not set"

"$1" --device "$2" "$JARNEVON_DATA/replay/$3" >out
tail -n 1 out | awk -F '[= ]' -v least="$4" '{ exit !($1 == "geomean" && $2 >= least) }' || fail "below $4: $(cat out)"
