#!/usr/bin/env bash
# Checks what each folder of the library and the templates includes, and how many files it holds.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
cd "$(dirname "$0")/../.."

# Each folder, with those that it may include besides its own.
layers='
include/clsplice  clsplice
lib/core          clsplice
lib/codegen       clsplice core
lib/runtime       clsplice core codegen
lib/primitives    clsplice core codegen runtime
lib/algorithms    clsplice core codegen runtime primitives base
lib/manifest      clsplice core codegen runtime primitives algorithms
lib/tuning        clsplice core codegen runtime primitives algorithms manifest
lib/mpi           clsplice core codegen runtime primitives algorithms manifest
lib/services.cpp  runtime manifest tuning
templates/base
templates/block   base
templates/*       base block'

# offences ROOT: prints each include that the layers do not allow, and each crowded folder.
offences() (
  cd "$1"
  grep -rHE '^#include "' include lib templates | awk -F '[:"]' -v layers="$layers" '
    BEGIN { for (row = split(layers, rows, "\n"); row > 1; --row) { split(rows[row], words, " "); may[words[1]] = rows[row] " " } }
    { split($1, from, "/"); split($3, to, "/"); layer = from[1] "/" from[2] }
    !(layer in may) { layer = from[1] "/*" }
    to[1] != from[2] && !index(may[layer], " " to[1] " ") { print $1 " includes " $3 }
    from[2] == "manifest" && $3 ~ /^algorithms\/.*\// { print $1 " names an algorithm" }'
  grep -rHE '^#include <(fmt/|toml|xxhash)' include || true
  find lib templates -type f -printf '%h\n' | sort | uniq -c | awk '$1 > 25 { print $2 " has " $1 " files" }'
)

exits 0 offences .
lacks .

mkdir "$work/planted" && cp -r include lib templates "$work/planted"
(
  cd "$work/planted"
  echo '#include "algorithms/descriptor.hpp"' >lib/runtime/launch/upward.hpp
  echo '#include "algorithms/scan/scan.hpp"' >lib/manifest/particular.hpp
  echo '#include "scan/tile.cl"' >templates/select/sideways.cl
  echo '#include "core/check.hpp"' >include/clsplice/leaking.hpp
  mkdir lib/unknown && echo '#include "core/check.hpp"' >lib/unknown/new.hpp
  touch lib/core/{a..z}.hpp
)
exits 0 offences "$work/planted"
for offence in upward particular sideways leaking unknown 'lib/core has'; do shows "$offence"; done
