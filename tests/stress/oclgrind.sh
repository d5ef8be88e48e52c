#!/usr/bin/env bash
# Runs the stress tests' program in $1 under Oclgrind's race, bounds and uninitialised-value checks.
# With CLSPLICE_STRESS, on more strategies, devices and lengths, and the MPI tests beside it too, if they are built.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/../programs/checks.sh"
program=$1
unset CLSPLICE_DEVICE
export CLSPLICE_CACHE_DIR=off CLSPLICE_TUNING_DIR=$work
# Oclgrind exits with 0 whatever it finds. It cannot run much of what its own optimiser and inliner make.
findings='data race|Uninitialized|uninitialized value|Invalid (read|write)|divergence|FATAL'
races=(oclgrind --data-races --build-options '-cl-opt-disable -Dalways_inline=noinline')
oclgrind=("${races[@]}" --uninitialized)

# Small blocks, so that short arrays have several.
cat >"$work/oclgrind-simulator.cpu.toml" <<'TOML'
version = 1
device = "Oclgrind Simulator"
strategy = "cpu"
reduce.4.items = 2048
scan.4.items = 2048
segmented_scan.4.items = 2048
sort.2.items = 2048
sort_pairs.4.items = 2048
sort_pairs.16.items = 2048
TOML

for planted in 'race:data race' 'overrun:Invalid write' 'unset:uninitialized value'; do
  exits 0 env CLSPLICE_STRATEGY=gpu-portable "${oclgrind[@]}" --max-errors 1 "$program" --no-skip --test-suite=planted --subcase="${planted%:*}"
  shows "${planted#*:}" && shows "$findings"
done

# runs_clean STRATEGY LENGTH [OPTION...]: the exercises that $only lists, or all.
runs_clean() {
  echo "oclgrind: $*"
  exits 0 env CLSPLICE_STRATEGY="$1" CLSPLICE_STRESS_LENGTH="$2" "${oclgrind[@]}" --max-errors 5 "${@:3}" "$program" --test-suite=kernels --subcase="${only-*}"
  lacks "$findings" && shows 'test cases: +1 \| +1 passed'
}

runs_clean gpu-single-pass 400
only='scan,partition,sort,reduce_by_key,set operations' CLSPLICE_STALLS=xt.x runs_clean gpu-portable 1400
[[ -v CLSPLICE_STRESS ]] || exit 0
CLSPLICE_STALLS=xt.x runs_clean gpu-portable 1400
runs_clean cpu 8300 --compute-units 3
runs_clean cpu 8300 --compute-units 8
runs_clean gpu-portable 1400 --compute-units 2
runs_clean gpu-single-pass 1400 --compute-units 5 --max-wgsize 16
runs_clean gpu-portable 400 --max-wgsize 4 --local-mem-size 18000

mpi_program=$(dirname "$program")/clsplice-mpi-tests
[[ -x $mpi_program ]] || exit 0
runs_clean_across_ranks() {
  exits 0 "$(dirname "$0")/../../tools/ranks" 2 "$@" --max-errors 5 "$mpi_program" --no-colors --test-suite=kernels
  lacks "$findings" && shows 'test cases: +1 \| +1 passed'
}
for CLSPLICE_STRATEGY in cpu gpu-portable gpu-single-pass; do
  export CLSPLICE_STRATEGY
  echo "oclgrind: $CLSPLICE_STRATEGY, two ranks"
  # Oclgrind takes a buffer that the host writes in pieces for uninitialised, as the sort's exchange does.
  runs_clean_across_ranks "${races[@]}"
  CLSPLICE_STRESS_NO_EXCHANGE=1 runs_clean_across_ranks "${oclgrind[@]}"
done
