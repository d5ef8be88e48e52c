#!/usr/bin/env bash
# FROZEN: see ../README.md. commands.sh CLSPLICE OUT: a user's script that runs every command with every option.
# It leaves their JSON in the folder OUT, with its own working directory written as /folder.
set -euo pipefail
mkdir -p "$2"
clsplice=$(realpath "$1") out=$(realpath "$2") data=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
folder=$(realpath "$(mktemp -d)")
trap 'rm -r "$folder"' EXIT
cd "$folder"
export CLSPLICE_CACHE_DIR=$folder/warmed CLSPLICE_CACHE_SIZE=500M CLSPLICE_TUNING_DIR=$folder/tuning

# run NAME STATUS ARGUMENT...
run() {
  local status=0 json
  json=$("$clsplice" "${@:3}" --json 2>errors.txt) || status=$?
  if ((status != $2)); then
    echo "clsplice ${*:3}: exits with $status, not $2" | cat - errors.txt >&2
    exit 1
  fi
  printf '%s\n' "${json//"$folder"//folder}" >"$out/$1.json"
}

cat >good.toml <<'END'
[[kernel]]
kind = "reduction"
dtype = "int"
reduce_expr = "a ^ b"
neutral = 0
name = "parity"
END
cat >bad.toml <<'END'
[[kernel]]
kind = "elementwise"
operation = "int fine = 1;\nfine += missing"

[[kernel]]
kind = "no such kind"
END
: >none.toml

device=(--device "${CLSPLICE_DEVICE:-}")
run devices 0 devices
run source 0 source "${device[@]}" good.toml
run source-failed 1 source absent.toml
run warm-cold 1 warm --check good.toml
run warm-built 0 warm "${device[@]}" --max-size 200M good.toml
run warm-again 0 warm good.toml
run warm-failed 1 warm bad.toml
run warm-nothing 0 warm --all-devices --cache-dir other none.toml
run tune 0 tune "${device[@]}" --budget 60 --kernel map --element-size 4 --array-size 64K

# The two stored entries, a damaged one, and one in a format that no release has.
mkdir cache
cp "$data"/cache/* cache
echo garbage >cache/00000000000000000000000000000000.clsplice
echo "clsplice cache 0" >cache/ffffffffffffffffffffffffffffffff.clsplice
day=0
for entry in cache/*; do TZ=UTC0 touch -t "2026010$((++day))1200" "$entry"; done
run cache-info 0 cache info --cache-dir cache
run cache-list 0 cache list --cache-dir cache
run cache-verify 1 cache verify --cache-dir cache
run cache-prune 0 cache prune --cache-dir cache --max-size 150
run cache-clear 0 cache clear --cache-dir cache
