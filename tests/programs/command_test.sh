#!/usr/bin/env bash
# Tries the command in $1 as a user would, with the application in $2.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
clsplice=$1 application=$2
cd "$work"
export CLSPLICE_CACHE_DIR="$work/my cache"

exits 0 "$clsplice" --version && shows '^clsplice [0-9]+\.[0-9]+\.[0-9]+$'
exits 0 "$clsplice" warm --help && shows 'Examples:'
exits 2 "$clsplice" && shows 'Usage'
exits 2 "$clsplice" cache && shows 'prune'
exits 2 "$clsplice" warm
exits 0 objdump -T "$clsplice" && shows clBuildProgram && lacks 'OPENCL_(2\.[12]|3)'  # An older loader would refuse it.
exits 0 "$clsplice" devices && shows '\(default\)' && shows 'strategy +(cpu|gpu-)'
exits 0 "$clsplice" devices --json && shows '"default": true'
mkdir no-drivers
exits 1 env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$work/no-drivers" "$clsplice" devices && shows 'pocl-opencl-icd'

# Eight processes build and record the same three kernels at once.
processes=()
for _ in {1..8}; do
  CLSPLICE_RECORD=kernels.toml "$application" >/dev/null &
  processes+=($!)
done
for process in "${processes[@]}"; do wait "$process"; done
exits 0 grep -c '^kind' kernels.toml && shows '^3$'
exits 0 "$clsplice" cache verify && shows '^3 sound, 0 damaged'
exits 0 find . -name '*.part' && lacks part

exits 1 "$clsplice" warm --check kernels.toml && shows '^cold +kernels.toml:3: elementwise'
exits 0 "$clsplice" warm kernels.toml && shows '^3 built, 0 already warm' && lacks $'\r'
exits 0 "$clsplice" warm --check --json kernels.toml && shows '"status": "warm"'
exits 0 script -qec "'$clsplice' warm kernels.toml" /dev/null && shows '\[#{6}-{14}\] 1/3 '

# Where PoCL is installed, it plays two different devices.
printf '[[kernel]]\nkind = "arange"\ndtype = "int"\n' >one.toml
two=(env "POCL_DEVICES=pthread basic" "$clsplice")
devices=$("${two[@]}" devices | grep -c '^[0-9]')
exits 0 "${two[@]}" warm --all-devices --cache-dir all --json one.toml
(($(grep -c '"status"' "$work/output") == devices)) || fail "not all $devices devices were warmed"
exits 0 "${two[@]}" warm --all-devices --cache-dir all --check one.toml && shows "^0 cold, $devices already warm"

# A folder that has moved and is read-only serves as it is. With PoCL's own cache gone too, PoCL compiles nothing.
mv "$CLSPLICE_CACHE_DIR" moved
CLSPLICE_CACHE_DIR=$work/moved
chmod a-w moved moved/*
bound_by_modes=()
((EUID != 0)) || bound_by_modes=(setpriv --bounding-set -dac_override)
"${bound_by_modes[@]}" true 2>/dev/null || bound_by_modes=()  # Not every container allows that.
exits 0 "${bound_by_modes[@]}" env CLSPLICE_LOG=1 POCL_CACHE_DIR="$work/pocl" POCL_DEBUG=all "$application"
chmod u+w moved moved/*
shows 'loaded from disk' && lacks 'built for' && lacks 'llvm_codegen'

cat >broken.toml <<'TOML'
[[kernel]]
kind = "elementwise"
operation = """
int fine = 1;
fine += missing"""

[[kernel]]
kind = "scna"
TOML
exits 1 "$clsplice" warm broken.toml absent.toml kernels.toml
shows "broken.toml:1: elementwise failed" && shows "operation, line 2: .*missing"
shows "broken.toml:8: unknown kind 'scna'; the nearest is 'scan'"
shows 'cannot read absent.toml'
shows '^0 built, 3 already warm, 3 failed'
exits 1 "$clsplice" warm --json broken.toml && shows '"snippet": "operation"' && shows '"line": 2'
exits 1 "$clsplice" warm --device 'no such device' kernels.toml && shows 'no OpenCL device matches'
exits 1 env CLSPLICE_CACHE_DIR=off "$clsplice" warm kernels.toml && shows 'the disk cache is off'
exits 0 "$clsplice" source kernels.toml && shows '^y\[i\] \+= s \* x\[i\]$'

exits 0 "$clsplice" cache info && shows '^entries +12, of which 12 warmed'
exits 0 "$clsplice" cache list && shows 'warmed +dot'
entries=(moved/*.clsplice)
echo more >>"${entries[0]}"
echo mine >moved/notes.txt
exits 1 "$clsplice" cache verify && shows 'its checksum is wrong'
exits 0 "$clsplice" cache prune && shows '^deleted 1 '
exits 1 "$clsplice" cache prune --max-size lots && shows "'lots' is not a size"
exits 2 "$clsplice" cache clear --cache-dir ""
exits 1 "$clsplice" cache verify --cache-dir typo && shows 'there is no folder'
exits 0 "$clsplice" cache clear --json && shows '"deleted": 11'
exits 0 ls moved && shows '^notes.txt$' && lacks clsplice

export CLSPLICE_TUNING_DIR="$work/my tuning"
exits 0 "$clsplice" devices && shows 'tuning +built in$'
exits 2 "$clsplice" tune --budget 0
exits 1 "$clsplice" tune --kernel scna && shows "'scna' is none of"
exits 0 script -qec "'$clsplice' tune --budget 2 --array-size 64K" /dev/null && shows ' of [67][0-9] kernels tuned' && shows 'budget ran out'
exits 0 "$clsplice" devices && shows 'tuning +/.*my tuning/.*\.toml$'
tunings=("$CLSPLICE_TUNING_DIR"/*)
echo 'map.4.colour = 1' >"${tunings[0]}"
exits 0 "$clsplice" devices && shows 'ignored: .*it has no version'
exits 0 "$clsplice" source one.toml && shows 'a tuning file is ignored'
