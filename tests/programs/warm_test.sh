#!/usr/bin/env bash
# With the command in $1, warms every family of kernels under the strategy in the environment.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
manifest=$(dirname "$0")/every_kernel.toml

exits 0 "$1" warm --cache-dir "$work/cache" "$manifest"
shows '^9 built, 0 already warm, 0 failed'
lacks 'a snippet ran'
exits 0 "$1" warm --check --cache-dir "$work/cache" "$manifest"
