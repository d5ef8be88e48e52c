#!/usr/bin/env bash
# Compiles each source file of the library and each public header by itself, with the flags of the build in $1.
# That build joins the sources into a few units, where one file may lean on what another includes.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
read -ra flags < <(grep -m 1 '"command".*UnifiedSource_mpi' "$1/compile_commands.json" | grep -oE ' -(D|I|isystem |std=|W)[^ ]+' | tr -d '\n' && echo)

git ls-files -z 'lib/*.cpp' 'include/*.hpp' |
  xargs -0 -n 1 -P "$(nproc)" c++ -x c++ /dev/null -fsyntax-only -Wno-subobject-linkage "${flags[@]}" -Itemplates -include
