#!/bin/sh
# secure.sh APPLICATION TABLE: a set-group-ID copy of the application ignores every variable.
. "$(dirname "$0")/../support/script.sh"
cp "$1" application
cp "$(command -v id)" id
chgrp 65534 application id 2>/dev/null || skip "only root can give a file to another group"
chmod g+s application id
[ "$(./id -g)" = 65534 ] || skip "the file system ignores the set-group-ID bit"

JARNEVON_TABLE=$2 JARNEVON_PIN=library JARNEVON_BAN='*=1' JARNEVON_LOG=trace JARNEVON_RECORD=p.csv ./application 5 >out 2>err
expect out 'tile;size=1 '
[ ! -s err ] && [ ! -e p.csv ] || fail "a variable took effect: $(cat err)"
