#!/usr/bin/env bash
# Runs the demo in $1 on files with known counts.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
demo=$1

# expect LINES WORDS BYTES LONGEST: the counts of standard input.
expect() {
  cat >"$work/text"
  "$demo" "$work/text" >"$work/output"
  diff <(printf 'lines %s\nwords %s\nbytes %s\nlongest line %s\n' "$@") <(sed -n 2,5p "$work/output")
}

# expect_words [COUNT WORD]...: the most frequent ones of that input.
expect_words() {
  diff <(echo 'most frequent words' && { (($# == 0)) || printf '%10s %s\n' "$@"; }) <(sed -n '7,$p' "$work/output")
}

expect 0 0 0 0 </dev/null
expect_words
printf 'one two\r\n\n\tcaf\303\251\0x\v\fno newline here' | expect 2 6 35 25
long=70000
if grep -q '^device llvmpipe' "$work/output"; then long=2000; fi  # It cannot loop over a word that is much longer.
{
  seq 100000
  head -c $long /dev/zero | tr '\0' x
  printf '\nend\n'
} | expect 100002 100002 $((588900 + long)) $long
expect_words 1 1 1 2 1 3 1 4 1 5 1 6 1 7 1 8 1 9 1 10

# These two have the same 64-bit FNV-1a hash. The last word ends with the file, and begins others.
one=8yn0iYCKYHlIj4-BwPqk other=GReLUrM4wMqfg9yzV3KQ
printf 'them the %s %s %s %s %s them the' $other $one $other $one $one | expect 0 9 122 122
expect_words 3 $one 2 them 2 the 2 $other

for unreadable in "$work/absent" "$work"; do
  if message=$("$demo" "$unreadable" 2>&1); then exit 1; fi
  grep -F "cannot read $unreadable: " <<<"$message"
done
