#!/bin/sh
# docs.sh ROOT: every C++ block of the docs is an excerpt of a compiled file, and every link leads somewhere.
. "$(dirname "$0")/../support/script.sh"
root=$1

find "$root/examples" "$root/tests" -name '*.cpp' -o -name '*.hpp' -o -name '*.hip' | xargs -d '\n' cat |
  sed 's/^[ \t]*//; s/[ \t]*$//; /^$/d' >sources

# Indentation and blank lines do not count.
stray_blocks() {
  awk '
    function bare(line) { gsub(/^[ \t]+|[ \t]+$/, "", line); return line == "" ? "" : line "\n" }
    BEGIN { RS = "\001"; getline compiled <"sources"; RS = "\n" }
    /^ *```cpp/ { inside = 1; block = ""; start = FNR; next }
    inside && /^ *```/ { inside = 0; if (index(compiled, block) == 0) print FILENAME ":" start }
    inside { block = block bare($0) }' "$@"
}

printf '```cpp\nint never_compiled;\n```\n' >planted.md
[ -n "$(stray_blocks planted.md)" ] || fail "the check misses a planted fault"

set -- "$root"/*.md "$root"/docs/*.md
stray=$(stray_blocks "$@")
[ -z "$stray" ] || fail "not an excerpt of a file in examples/ or tests/: $stray"

anchors() { sed -n 's/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

for page; do
  for link in $(awk '/^ *```/ { code = !code } !code' "$page" | grep -o '[^ ]\]([^):]*)' | sed 's/^..*(//; s/)$//'); do
    case $link in '#'*) target=$page ;; *) target=$(dirname "$page")/${link%#*} ;; esac
    [ -e "$target" ] || fail "$page links to $link, which does not exist"
    case $link in *'#'*) anchors "$target" | grep -qxF -e "${link#*#}" || fail "$page links to $link, which is no heading" ;; esac
  done
done
