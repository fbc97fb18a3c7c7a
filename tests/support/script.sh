# For tests that are shell scripts: a scratch folder, and assertions that say what they saw.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() { echo "FAILED: $*"; exit 1; }
skip() { echo "SKIPPED: $*"; exit 77; }

# expect FILE TEXT
expect() { grep -qF -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"; }
