#!/usr/bin/env bash
# hostile_paths.sh EMBEDDER TUNER: neither a file's path nor the program that embeds it changes the header.
source "$(dirname "$0")/check.sh"

odd='a "b" \c $(d) */e'
mkdir -p "$odd"
cp "$root/tests/package/hostile.csv" plain.csv
cp plain.csv "$odd/table \\.csv"
succeeds "$1" plain.csv plain.hpp mine::table
succeeds "$1" "$odd/table \\.csv" "$odd/by tool.hpp" mine::table
succeeds "$2" embed "$odd/table \\.csv" -o "$odd/by command.hpp" --name mine::table
cmp plain.hpp "$odd/by tool.hpp"
cmp plain.hpp "$odd/by command.hpp"
fails "$1" plain.csv refused.hpp 'x; int y'
printed "is not a C++ name"
