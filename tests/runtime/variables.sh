#!/bin/sh
# variables.sh APPLICATION TABLE: the variables, in a real process with eight threads.
. "$(dirname "$0")/../support/script.sh"
application=$1
cp "$2" t.csv

JARNEVON_TABLE=t.csv JARNEVON_RECORD=p.csv "$application" 1000 >out 2>err || fail "$(cat out err)"
expect out 'tile;size=4 allocations=0'
expect err 'jarnevon: table path=t.csv load=ok loaded=2'
expect err 'jarnevon: summary shapes=1000 matched=1 fellback=999 invalidated=0'

JARNEVON_RECORD=exact.csv JARNEVON_PIN='tile*' JARNEVON_BAN='*=1' "$application" 100 fork >out || fail "$(cat out)"
expect out 'tile;size=2 '
[ "$(grep -c '^counted,.*,72,,1$' exact.csv)" = 99 ] || fail "each shape has 72 calls, but: $(cat exact.csv)"

JARNEVON_SIBLINGS=1 "$application" 5 >out 2>err || fail "$(cat out err)"
expect err 'JARNEVON_SIBLINGS has no effect; set JARNEVON_BORROW=architecture'

# Logging allocates, which shows that the count of allocations can be other than 0.
if [ "${3-}" = watches-malloc ]; then
  ! JARNEVON_LOG=info "$application" 5 >out 2>err || fail "allocations go unnoticed"
fi
