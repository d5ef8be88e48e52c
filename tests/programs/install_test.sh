#!/usr/bin/env bash
# Installs the build in $2 with the CMake in $1, then builds and runs the consumer outside the tree.
set -euo pipefail
cmake=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$cmake" --install "$2" --prefix "$work/prefix"
cp -r "$(dirname "$0")/consumer" "$work/source"
"$cmake" -S "$work/source" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix"
"$cmake" --build "$work/build"
[ "$("$work/build/consumer")" = "1 3 6 " ]
