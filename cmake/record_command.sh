#!/bin/sh
# record_command.sh FILE COMMAND...: a compiler launcher. It keeps the folder and the command, with a zero byte after each
# word, so that a tuner can compile kernels exactly as the build does.
file=$1
shift
printf '%s\0' "$PWD" "$@" >"$file" && exec "$@"
