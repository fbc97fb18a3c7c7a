# Assertions on what a command prints, for the scripts of this folder.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source "$root/tests/support/script.sh"
set -o pipefail
unset "${!JARNEVON_@}"
export CCACHE_BASEDIR=$scratch  # Where a cache is in use, the cases share their objects.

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
