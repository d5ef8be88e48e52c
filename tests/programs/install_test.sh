#!/usr/bin/env bash
# Installs the build in $2 with the CMake in $1, moves it, and uses it by find_package and by pkg-config.
# $3 names its command, if it has one.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
cmake=$1 prefix=$work/prefix
cp -r "$(dirname "$0")/consumer" "$work/source"
"$cmake" --install "$2" --prefix "$work/first" >/dev/null
mv "$work/first" "$prefix"

exits 0 "$cmake" -S "$work/source" -B "$work/build" -DCMAKE_PREFIX_PATH="$prefix"
exits 0 "$cmake" --build "$work/build"
exits 0 "$work/build/consumer" && shows '^1 3 6 $'

if [[ $(find "$prefix" -name clsplice-mpi-targets.cmake) ]]; then
  exits 0 "$(dirname "$0")/../../tools/ranks" 1 "$work/build/consumer-mpi" && shows '^broadcast$'
  exits 0 "$cmake" -S "$work/source" -B "$work/no-mpi" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
fi

package=$(find "$prefix" -name clsplice.pc)
read -ra flags <<<"${CXXFLAGS-} $(PKG_CONFIG_PATH=${package%/*} pkg-config --cflags --libs clsplice)"
exits 0 "${CXX-c++}" -std=c++20 "$work/source/consumer.cpp" "${flags[@]}" -o "$work/consumer"
exits 0 env LD_LIBRARY_PATH="${package%/*}/..:${LD_LIBRARY_PATH-}" "$work/consumer" && shows '^1 3 6 $'

if [[ ${3-} ]]; then exits 0 "$prefix/bin/$3" devices; fi
