#!/usr/bin/env bash
# Installs the build in $2 with the CMake in $1, moves it, and uses it by find_package and by pkg-config.
# $3 names its command, if it has one.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
cmake=$1 prefix=$work/prefix
cp -r "$(dirname "$0")/consumer" "$work/source"
"$cmake" --install "$2" --prefix "$work/first" >/dev/null
mv "$work/first" "$prefix"

package=$(find "$prefix" -name clsplice.pc)
export PKG_CONFIG_PATH=${package%/*}
version=$(pkg-config --modversion clsplice)

# A project that asks for any release so far gets this one, and no other installation. The last request is built.
configure() { "$cmake" -S "$work/source" -B "$work/build" -DCMAKE_PREFIX_PATH="$prefix" -DWANTED_VERSION="$1"; }
exits 1 configure 999 && shows "version: $version"
for wanted in "$version" 0.2 0.1.0 0.1; do
  exits 0 configure "$wanted" && shows "Asked for $wanted, found $version in $prefix/"
  exits 0 pkg-config --exists "clsplice >= $wanted"
done
exits 0 "$cmake" --build "$work/build"
exits 0 "$work/build/consumer" && shows '^1 3 6 $'

if [[ $(find "$prefix" -name clsplice-mpi-targets.cmake) ]]; then
  exits 0 "$(dirname "$0")/../../tools/ranks" 1 "$work/build/consumer-mpi" && shows '^broadcast$'
  exits 0 "$cmake" -S "$work/source" -B "$work/no-mpi" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
fi

read -ra flags <<<"${CXXFLAGS-} $(pkg-config --cflags --libs clsplice)"
exits 0 "${CXX-c++}" -std=c++20 "$work/source/consumer.cpp" "${flags[@]}" -o "$work/consumer"
exits 0 env LD_LIBRARY_PATH="${package%/*}/..:${LD_LIBRARY_PATH-}" "$work/consumer" && shows '^1 3 6 $'

if [[ ${3-} ]]; then
  exits 0 "$prefix/bin/$3" devices
  exits 0 "$prefix/bin/$3" --version && shows "^clsplice $version\$"
fi
