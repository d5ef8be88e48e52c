# What the shell tests share: a scratch folder in $work, and checks of a command's status and output.
# shellcheck shell=bash
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# exits STATUS COMMAND...: keeps both its outputs for `shows` and `lacks`.
exits() {
  local status=0
  "${@:2}" >"$work/output" 2>&1 || status=$?
  ((status == $1)) || fail "'${*:2}' exited with $status, not $1"
}

shows() { grep -qE -- "$1" "$work/output" || fail "the output lacks '$1'"; }
lacks() { ! grep -qE -- "$1" "$work/output" || fail "the output has '$1'"; }

fail() {
  cat "$work/output"
  echo "FAILED: $1"
  exit 1
}
