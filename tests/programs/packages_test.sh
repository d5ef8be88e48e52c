#!/usr/bin/env bash
# The ways to get the library that the tests leave out, since each is slow or changes the system: FetchContent with a
# shared library, that library installed, and the .deb of the build in $1.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/programs/checks.sh
source "$root/tests/programs/checks.sh"
build=$(realpath "$1")
export CLSPLICE_CACHE_DIR=off POCL_CACHE_DIR=$build/tests/pocl-cache CMAKE_GENERATOR=Ninja

# A repository of the files as they are now, committed or not.
git init -q -b main "$work/repository"
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C "$work/repository" -x
git -C "$work/repository" add -A
git -C "$work/repository" -c user.name=ci -c user.email=ci@localhost commit -qm "The tree under test"
cp -r "$root/tests/programs/consumer" "$work/source"

exits 0 cmake -S "$work/source" -B "$work/fetched" -DCLSPLICE_GIT_URL="file://$work/repository" \
  -DBUILD_SHARED_LIBS=ON -DCLSPLICE_BUILD_TOOLS=ON -DCLSPLICE_INSTALL=ON
exits 0 cmake --build "$work/fetched" --parallel "$(nproc)"
exits 0 "$work/fetched/consumer" && shows '^1 3 6 $'
"$root/tests/programs/install_test.sh" cmake "$work/fetched" clsplice

exits 0 cpack --config "$build/CPackConfig.cmake" -B "$work/deb"
exits 0 dpkg-deb --field "$work"/deb/*.deb Depends && shows opencl-clhpp-headers && shows libopencl1 && shows 'libstdc\+\+'
if ((EUID == 0)) && ! dpkg-query -s clsplice >/dev/null 2>&1; then
  trap 'dpkg --purge clsplice >/dev/null; rm -rf "$work"' EXIT
  exits 0 dpkg --install "$work"/deb/*.deb
  prefix=/usr
else
  exits 0 dpkg-deb --extract "$work"/deb/*.deb "$work/root"
  prefix=$work/root/usr
fi
exits 0 "$prefix/bin/clsplice" devices
exits 0 cmake -S "$work/source" -B "$work/from-deb" -DCMAKE_PREFIX_PATH="$prefix"
exits 0 cmake --build "$work/from-deb"
exits 0 "$work/from-deb/consumer" && shows '^1 3 6 $'
echo "FetchContent, the shared library and the .deb work."
