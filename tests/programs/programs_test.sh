#!/usr/bin/env bash
# programs_test.sh COMMAND edges|files: runs clsplice-programs on made-up problems and edge cases, or on files with
# known answers and on bad input.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/checks.sh"
programs=$(realpath "$1")
cd "$work"
export CLSPLICE_CACHE_DIR=$work/cache # So that each kernel is built once.

# passes ARGUMENT...: the command itself checks the answer.
passes() { exits 0 "$programs" "$@"; }

# refuses MESSAGE ARGUMENT...
refuses() {
  exits 1 "$programs" "${@:2}"
  shows "$1"
}

misused() { exits 2 "$programs" "$@"; }
prints() { for line; do shows "^ *$line\$"; done; }
lines() { printf '%s\n' "${@:2}" >"$1"; }

# matrix FILE KIND LINE...
matrix() { lines "$1" "%%MatrixMarket matrix $2" "${@:3}"; }

# saved LINE...: the file `out`, without a matrix's banner.
saved() { diff <(printf '%s\n' "$@") <(grep -v '^%' out); }

# With a byte order mark, CRLF, blank lines and no last newline.
as_on_windows() { { printf '\357\273\277' && sed 's/$/\r\n\r/' "$1" | head -c -4; } >"windows-$1"; }

lines sales.csv day,note,buyer,cents 1,,7.0,100 2,,0,2000000000 '3,"a, b",0,2000000000' ,,, 4,,9,-5 4,,8,1 4,,-1,1
lines customers.csv id,city 7,Oslo '0,"Washington, ""DC"""' 9,Oslo 3,Bern

edges() {
  passes search --size 500
  prints 'vertices 512'
  passes search --size 1
  matrix no-edges 'coordinate pattern general' '3 3 0'
  passes search no-edges --source 3
  prints 'reached 1 from vertex 3' 'depth 0'
  matrix path 'coordinate pattern symmetric' '66 66 65' "$(paste <(seq 2 66) <(seq 65))"
  passes search path
  prints 'depth 65'

  passes gradients --size 640
  prints 'unknowns 640'
  matrix one 'coordinate real general' '1 1 1' '1 1 4'
  passes gradients one --out out
  saved '1 1' .25

  passes query --size 3000
  passes query --size 1
  passes query --size 3000 --first-day 4000 --last-day 5000
  prints '0 city 1' '0 city 10'
  passes query sales.csv customers.csv
  prints 'cities 3' '95 Oslo'

  for size in 1 33 1000; do
    passes k-means --size $size --iterations 3
    prints 'the host ends at the same centres'
  done
  matrix equal 'array real general' '40 2' "$(printf '0.1\n%.0s' {1..80})"
  passes k-means equal -k 3

  for size in 1 32; do
    passes octree --size $size
    prints 'boxes 1'
  done
  passes octree --size 33
  lacks '^boxes 1$'
  passes octree --size 1000
  passes octree equal
  prints 'leaves 1' 'depth 21'
}

known_answers() {
  matrix graph 'coordinate pattern general' '% 4 leads to 1, and not back.' '4 4 4' '1 2' '2 3' '2 3' '4 1'
  matrix both-ways 'coordinate integer symmetric' '3 3 2' '2 1 0' '2 3 7'
  matrix a 'coordinate real symmetric' '2 2 3' '1 1 3' '2 1 1' '2 2 3'
  matrix b 'array real general' '2 1' 8 8
  matrix points 'array integer general' '4 2' 0 10 2 12 1 5 1 7
  for file in graph a b points sales.csv customers.csv; do as_on_windows $file; done
  for form in '' windows-; do
    passes search "${form}graph" --out out
    saved '4 1' 0 1 2 -1
    passes gradients "${form}a" "${form}b" --out out
    saved '2 1' 2 2
    passes k-means "${form}points" -k 2 --out out
    saved '2 2' 1 11 1 6
    passes query "${form}sales.csv" "${form}customers.csv" --out out
    saved city,cents '"Washington, ""DC""",4000000000' '"Oslo",95' '"Bern",0'
  done
  passes search both-ways --source 3 --out out
  saved '3 1' 2 1 0
  passes query sales.csv customers.csv --first-day 3 --last-day 4
  prints '2000000000 Washington, "DC"' '-5 Oslo'
  matrix pair 'array real general' '2 1' 5 -5
  passes octree pair --out out
  saved '1 9 8' '1 1 0' '1 2 0' '1 3 0' '1 4 2097152' '1 5 1' '1 6 2' '1 8 2' '1 9 1'

  lines out untouched
  refuses 'has not converged.*more iterations' gradients --most-iterations 10 --out out
  matrix singular 'coordinate real general' '2 2 1' '1 1 1'
  refuses 'has not converged' gradients singular --most-iterations 20 --out out
  saved untouched
}

# bad_matrix PROGRAM MESSAGE KIND LINE...
bad_matrix() {
  matrix bad "${@:3}"
  refuses "bad(:[0-9]+)?: .*$2" "$1" bad
}

bad_matrices() {
  local sparse='coordinate real general' dense='array real general'
  bad_matrix search 'must be square' "$sparse" '2 3 0'
  bad_matrix search 'has 0 rows' "$sparse" '0 0 0'
  bad_matrix search 'has 3000000000 rows' "$sparse" '3000000000 3000000000 1'
  bad_matrix search 'has 3000000000 entries' "$sparse" '9 9 3000000000'
  bad_matrix search 'index 0 is not from 1 to 2' "$sparse" '2 2 1' '0 1 1'
  bad_matrix search 'index 1.5' "$sparse" '2 2 1' '1.5 1 1'
  bad_matrix search 'ends after 1 of 2' "$sparse" '2 2 2' '1 1 1'
  bad_matrix search 'more entries' "$sparse" '2 2 1' '1 1 1' '2 2 1'
  bad_matrix search "must be 'coordinate'" "$dense" '1 1' 1
  bad_matrix gradients "'complex'" 'coordinate complex general' '1 1 1' '1 1 1 1'
  bad_matrix gradients "'pattern'" 'coordinate pattern symmetric' '1 1 1' '1 1'
  bad_matrix gradients "found '1 1'" "$sparse" '1 1 1' '1 1'
  bad_matrix gradients "found '1 1 1,5'" "$sparse" '1 1 1' '1 1 1,5'
  bad_matrix gradients 'not finite' "$sparse" '1 1 1' '1 1 1e39'
  bad_matrix gradients '\(2, 1\) is 5, but \(1, 2\) is 0' "$sparse" '2 2 1' '2 1 5'
  bad_matrix gradients 'given twice' 'coordinate real symmetric' '2 2 2' '2 1 5' '1 2 5'
  bad_matrix k-means 'has 17 columns' "$dense" '1 17'
  bad_matrix k-means 'not finite' "$dense" '1 1' nan
  bad_matrix k-means 'scale the points down' "$dense" '1 1' 1e19
  bad_matrix k-means 'scale them up' "$dense" '2 1' 1e-30 2e-30
  bad_matrix octree 'has 4 columns' "$dense" '1 4'
  matrix bad "$dense" '1 1' 1
  refuses 'bad: it has 1 rows, but the matrix has 2' gradients a bad
  matrix bad "$dense" '2 1' 1e30 1
  refuses 'bad: its length' gradients a bad
  lines bad '2 2 1' '2 1 1'
  refuses 'bad: it does not begin with' search bad
  printf '%%\0%%\0' >bad
  refuses 'bad: it is not plain text' search bad
  refuses 'absent: cannot read' search absent
  refuses '\.: cannot read' search .
}

# bad_customers MESSAGE LINE...
bad_customers() {
  lines bad "${@:2}"
  refuses "$1" query sales.csv bad
}

bad_tables() {
  bad_customers 'bad:3: the id 1 is there twice' id,city 1,a 1,b
  bad_customers "bad:2: id is '-1'" id,city -1,a
  bad_customers 'bad:2: the cell for city is empty' id,city 1,
  bad_customers 'bad: it has no rows' id,city
  bad_customers 'bad: the first line must name' 'id;city' '1;a'
  bad_customers 'Too many columns in line 2 in file "bad"' id,city 1,a,b
  for cents in '' - 1.50 2147483648; do
    lines bad buyer,day,cents "1,1,$cents"
    refuses 'bad:2: .*cents' query bad customers.csv
  done
}

bad_options() {
  refuses 'no vertex 5' search graph --source 5
  refuses 'too many for 4 points' k-means points -k 5
  refuses 'after the last' query --first-day 2 --last-day 1
  misused
  misused sort
  misused search graph graph
  misused search graph --size 5
  misused search --size 100000000
  misused octree --size 0
  misused gradients --tolerance nan
  misused query sales.csv
  for out in graph . absent/out; do misused search graph --out $out; done
}

case $2 in
  edges) edges ;;
  files)
    known_answers
    bad_matrices
    bad_tables
    bad_options
    ;;
  *) exit 2 ;;
esac
