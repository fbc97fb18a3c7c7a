#!/bin/sh
# layers.sh INCLUDE_DIR: a folder includes only itself and the layers before it.
. "$(dirname "$0")/../support/script.sh"

upward_includes() {
  (cd "$1/jarnevon" && grep -rHo '^#include <jarnevon/[a-z_]*/' -- */) | awk -F'[/:]' '
    BEGIN { count = split("core io table profile runtime backend ops tune graph optimize cli", names, " ")
            for (i = 1; i <= count; ++i) level[names[i]] = i }
    !($1 in level) || !($(NF - 1) in level) || level[$(NF - 1)] > level[$1] { print }'
}

mkdir -p planted/jarnevon/core
echo '#include <jarnevon/table/load.hpp>' >planted/jarnevon/core/bad.hpp
[ -n "$(upward_includes planted)" ] || fail "the check misses a planted fault"
[ -z "$(upward_includes "$1")" ] || fail "these includes point up: $(upward_includes "$1")"

# Under src/, the tools know nothing of the commands, and neither knows the program.
upward=$(cd "$1/../src" && { grep -rnE '^#include ("(cli|program)/|<CLI/|<iostream>)' tools || true; } &&
  { grep -rn '^#include "program/' cli || true; })
[ -z "$upward" ] || fail "these includes point up: $upward"

# What jarnevon.hpp brings may depend on Hana, the standard library and POSIX alone.
foreign=$(cd "$1/jarnevon" && grep -rn '^#include <.*[/.]' core io table profile runtime |
  grep -vE '<(jarnevon/|boost/hana/|sys/|dlfcn\.h|fcntl\.h|unistd\.h|pthread\.h)' || true)
[ -z "$foreign" ] || fail "the core has a new dependency: $foreign"
