#!/usr/bin/env bash
# run_all.sh BIN: runs all of each release's programs, which are in that folder, under the strategy in the environment.
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")
for folder in "$here"/*/; do
  program=$1/frozen-$(basename "$folder")
  echo "$program"
  "$program"
  [[ ! -e $program-mpi ]] || "$here/../../tools/ranks" 2 "$program-mpi"
done
