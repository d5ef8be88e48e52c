#!/usr/bin/env bash
# Builds the fuzzers into build/fuzz, and runs each for CLSPLICE_FUZZ_SECONDS, or only those that are named.
# Fails on a finding, which stays in build/fuzz/findings. To see it again: build/fuzz/bin/fuzz-READER FILE
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
sources=$root/tests/stress/fuzz
build=$root/build/fuzz
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

require_packages clang libclang-rt-dev llvm cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libfmt-dev \
  libxxhash-dev libtomlplusplus-dev
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DCLSPLICE_BUILD_FUZZERS=ON -DCLSPLICE_BUILD_{TESTS,TOOLS,MPI}=OFF \
  -DCLSPLICE_INSTALL=OFF
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" --target fuzzers

# The fuzzers read and write in their working directory.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
printf '#include "own.h"\n#define OWN(v) (v)\ntypedef struct P { int a; } P;\n' >own.h

(($# > 0)) || set -- "$sources"/seeds/*
status=0
for reader in "${@##*/}"; do
  mkdir -p "$build/corpus/$reader" "$build/findings"
  log=$build/$reader.log
  if "$build/bin/fuzz-$reader" -max_total_time="${CLSPLICE_FUZZ_SECONDS:-60}" -timeout=10 -max_len=4096 \
    -dict="$sources/words.dict" -artifact_prefix="$build/findings/$reader-" \
    "$build/corpus/$reader" "$sources/seeds/$reader" >"$log" 2>&1; then
    echo "$reader: $(tail -n 1 "$log")"
  else
    tail -n 60 "$log" >&2
    echo "$reader: FAILED; the log is $log"
    status=1
  fi
done
exit "$status"
