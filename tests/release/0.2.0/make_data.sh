#!/usr/bin/env bash
# FROZEN: see ../README.md. make_data.sh CHECKOUT BUILD: makes the data in this folder with the release that is there.
set -euo pipefail
checkout=$(realpath "$1") build=$(realpath "$2")
cd "$(dirname "${BASH_SOURCE[0]}")"
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT

flags=(-std=c++20 -DFMT_HEADER_ONLY -DOMPI_SKIP_MPICXX -I"$checkout/include")
libraries=("$build/lib/libclsplice.a" -lOpenCL -pthread)
c++ "${flags[@]}" -I"$checkout/lib" -I"$checkout/templates" make_data.cpp "${libraries[@]}" -o "$programs/make_data"
c++ "${flags[@]}" program.cpp "${libraries[@]}" -o "$programs/program"
mpicxx "${flags[@]}" program_mpi.cpp "$build/lib/mpi/libclsplice-mpi.a" "${libraries[@]}" -o "$programs/program_mpi"

export CLSPLICE_CACHE_DIR=off CLSPLICE_TUNING_DIR=off
rm -rf recorded.toml tuning
"$programs/make_data"
CLSPLICE_RECORD=recorded.toml "$programs/program"
CLSPLICE_RECORD=recorded.toml "$checkout/tools/ranks" 2 "$programs/program_mpi"
find -- * -type f ! -name SHA256SUMS | LC_ALL=C sort | xargs sha256sum >"$programs/sums"
cp "$programs/sums" SHA256SUMS
