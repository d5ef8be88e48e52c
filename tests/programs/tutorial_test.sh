#!/usr/bin/env bash
# Checks that each cpp block of the tutorial stands in its program, line for line but for indentation.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
cd "$(dirname "$0")/../../docs"

# compare PAGE PROGRAM: prints where each block that the program lacks begins, and then fails.
compare() {
  awk '
    { sub(/^[ \t]+/, "") }
    FILENAME == ARGV[1] { program = program "\n" $0; next }
    $0 == "```cpp" { start = FNR; block = ""; ++blocks; next }
    start && $0 == "```" {
      if (!index(program "\n", block "\n")) { print FILENAME ":" start ": this block is not in " ARGV[1]; failed = 1 }
      start = 0
    }
    start { block = block "\n" $0 }
    END {
      if (start || !blocks) { print FILENAME ": a block has no end, or there is none"; failed = 1 }
      exit failed
    }' "$2" "$1"
}

exits 0 compare tutorial.md examples/tutorial.cpp

# planted STATUS LINE...: a page with that one block.
planted() {
  printf '%s\n' '```cpp' "${@:2}" '```' >"$work/page.md"
  exits "$1" compare "$work/page.md" "$work/program.cpp"
}
printf '%s\n' '  one();' '  two();' '  three();' >"$work/program.cpp"
planted 0 'one();' '    two();'
planted 1 'one();' 'three();'
planted 1 'two();' 'one();'
planted 1 'wo();'
planted 1 'two()'
exits 1 compare /dev/null "$work/program.cpp"
