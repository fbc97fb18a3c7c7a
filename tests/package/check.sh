# What the shell tests share: a scratch folder, which becomes the working directory, and assertions.
set -euo pipefail
unset "${!JARNEVON_@}"
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  printf 'FAILED: %s\n' "$*"
  exit 1
}

# Runs a command that must succeed, and keeps what it printed in $output. Without a GPU, a GPU build skips the test.
succeeds() {
  output=$("$@" 2>&1) && return
  echo "$output"
  [[ $output != *"no GPU (or no driver for one) was found"* ]] || exit 77
  fail "$*"
}

fails() { ! output=$("$@" 2>&1) || fail "this succeeded: $* $output"; }
printed() { [[ $output == *"$1"* ]] || fail "no '$1' in: $output"; }
did_not_print() { [[ $output != *"$1"* ]] || fail "'$1' in: $output"; }
