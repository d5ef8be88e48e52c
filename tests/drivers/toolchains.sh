#!/usr/bin/env bash
# Builds with Clang and libc++ against the newest fmt, and runs some tests. Debian's g++ and fmt are the oldest that
# work, and every other build uses those. Then builds the benchmark with its CUDA peers, if there is a toolkit.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages clang-19 libc++-19-dev libc++abi-19-dev
command -v micromamba >/dev/null || { echo "The newest fmt comes from conda-forge: put micromamba on the PATH." >&2 && exit 1; }
build=$PWD/build/toolchains
[[ -d $build/fmt ]] || micromamba create --quiet --yes --prefix "$build/fmt" --override-channels --channel conda-forge --no-deps fmt

cmake -S . -B "$build/clang" -G Ninja --log-level=WARNING -DCLSPLICE_WERROR=ON -DCMAKE_CXX_COMPILER=clang++-19 \
  -DCMAKE_CXX_FLAGS=-stdlib=libc++ -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0 -Dfmt_DIR="$build/fmt/lib/cmake/fmt"
cmake --build "$build/clang" --parallel "$(getconf _NPROCESSORS_ONLN)"
ctest --test-dir "$build/clang" --output-on-failure --tests-regex '^(host|runtime|manifest|command|demo|mpi/2/cpu)$'

cmake -S . -B "$build/cuda" -G Ninja --log-level=WARNING -DCLSPLICE_WERROR=ON -DCLSPLICE_BUILD_BENCH=ON -DCMAKE_CUDA_ARCHITECTURES=90
cmake --build "$build/cuda" --parallel "$(getconf _NPROCESSORS_ONLN)" --target clsplice-bench
