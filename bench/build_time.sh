#!/usr/bin/env bash
# What a project pays at the compiler: the CPU time of building examples/consumer outside the checkout.
#
#   bench/build_time.sh installed [PREFIX]    from the package in PREFIX, or from one that is built first
#   bench/build_time.sh fetched               through FetchContent, from this checkout's last commit
#
# Each time covers configuring, compiling, tuning on the CPU, and embedding. Fails if the project's tests do.
set -euo pipefail
export LC_ALL=C
unset CMAKE_CXX_COMPILER_LAUNCHER
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=${2:+$(realpath "$2")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" >log 2>&1 || { cat log >&2 && exit 1; }; }

# timed LABEL COMMAND...
timed() {
  local TIMEFORMAT='%U %S'
  { time quietly "${@:2}" 2>&3; } 3>&2 2>seconds
  awk -v label="$1" '{ printf "%-64s %6.1f s\n", label, $1 + $2 }' seconds
}

# first_build SOURCE BUILD OPTION...
first_build() { cmake -S "$1" -B "$2" -G Ninja "${@:3}" && cmake --build "$2"; }

# project NAME [ARGUMENTS]: a copy of the consumer, with further arguments of jarnevon_add_table.
project() {
  cp -r "$root/examples/consumer" "$1"
  sed -i "s/TABLE_VARIABLE/${2-} &/" "$1/CMakeLists.txt"
}

# measure LABEL NAME OPTION...
measure() {
  timed "first build, $1" first_build "$2" "$2/build" -DSCALE_TUNE=ON "${@:3}"
  quietly ctest --test-dir "$2/build" --no-tests=error --output-on-failure
}

# rebuild LABEL NAME: the least time of three edits.
rebuild() {
  for edit in 1 2 3; do
    sed -i "s/\(y\[column\] \*= inverse\)[^;]*;/\1 + 0 * $edit;/" "$2/kernel.hpp"
    timed "rebuild after a one-line edit, $1" cmake --build "$2/build"
    grep -q Measuring log || { echo "the edit was not measured again" >&2 && exit 1; }
  done | sort | sed -n 1p
}

project plain
project pruned "KEEP 4"
case ${1-} in
  installed)
    if [[ -z $prefix ]]; then
      prefix=$work/package
      timed "building the package, once" first_build "$root" library -DJARNEVON_BUILD_PROGRAM=OFF
      quietly cmake --install library --prefix "$prefix"
    fi
    measure "installed" plain "-DCMAKE_PREFIX_PATH=$prefix"
    measure "installed, with search and pruning" pruned "-DCMAKE_PREFIX_PATH=$prefix"
    rebuild "installed" plain
    rebuild "with search and pruning" pruned
    ;;
  fetched)
    measure "fetched, with search and pruning" pruned "-DJARNEVON_GIT=file://$root" \
      "-DJARNEVON_GIT_TAG=$(git -C "$root" rev-parse HEAD)"
    ;;
  *) echo "usage: $0 installed [PREFIX] | fetched" >&2 && exit 2 ;;
esac
