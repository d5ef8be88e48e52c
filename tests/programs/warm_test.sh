#!/usr/bin/env bash
# With the command in $1, warms every family of kernels under the strategy in the environment.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
manifest=$work/kernels.toml
# All of a top-k's methods take as long as the rest together, so only a long run has more than one.
[[ -v CLSPLICE_STRESS ]] || one_method='/^kind = "top_k"/a segment_size = 100000\nk = 1'
sed "${one_method-}" "$(dirname "$0")/every_kernel.toml" >"$manifest"

exits 0 "$1" warm --cache-dir "$work/cache" "$manifest"
shows '^13 built, 0 already warm, 0 failed'
lacks 'a snippet ran'
exits 0 "$1" warm --check --cache-dir "$work/cache" "$manifest"
