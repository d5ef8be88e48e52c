#!/usr/bin/env bash
# Runs the demo in $1 on files with known counts.
set -euo pipefail
demo=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect LINES WORDS BYTES LONGEST: the counts of standard input.
expect() {
  cat >"$work/text"
  diff <(printf 'lines %s\nwords %s\nbytes %s\nlongest line %s\n' "$@") <("$demo" "$work/text" | sed -n 2,5p)
}

expect 0 0 0 0 </dev/null
printf 'one two\r\n\n\tcaf\303\251\0x\v\fno newline here' | expect 2 6 35 25
{
  seq 100000
  head -c 70000 /dev/zero | tr '\0' x
  printf '\nend\n'
} | expect 100002 100002 658900 70000

for unreadable in "$work/absent" "$work"; do
  if message=$("$demo" "$unreadable" 2>&1); then exit 1; fi
  grep -F "cannot read $unreadable: " <<<"$message"
done
