#!/usr/bin/env bash
# With the built programs in the folder $1, has Clang compile every template as strict OpenCL C 1.2, for hardware that
# the tests cannot run on: to SPIR, and to the machine code of AMD's GPUs and of NVIDIA's older cards.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/../programs/checks.sh"
cd "$(dirname "$0")/../.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages clang python3-venv
bin=$(realpath "$1")
export CLSPLICE_CACHE_DIR=off CLSPLICE_TUNING_DIR=off

# generate FOLDER STRATEGY TRAITS [MANIFEST]: the impostor makes the library write its programs for that kind of device.
generate() {
  LD_PRELOAD=$bin/libclsplice-impostor.so CLSPLICE_DUMP_DIR=$work/$1 CLSPLICE_STRATEGY=$2 CLSPLICE_TEST_TRAITS=$3 \
    "$bin/clsplice" source "${4-tests/drivers/every_template.toml}" >/dev/null
}
generate cpu cpu ''
POCL_MAX_PTHREAD_COUNT=8 generate cpu cpu ''  # Many cores scan by relay.
# Apart, since the program that finds out this type is really run.
echo 'kernel = [{ kind = "elementwise", arguments = "Own* x", operation = ";", preamble = "typedef int Own;" }]' >"$work/probe.toml"
generate cpu cpu '' "$work/probe.toml"
# An expression's helpers are parts of its preamble.
printf 'kernel = [{ kind = "elementwise", arguments = "int* x", operation = ";", preamble = """%s""" }]' \
  "$(cat templates/expression/*.cl)" >"$work/helpers.toml"
generate cpu cpu '' "$work/helpers.toml"
generate gpu gpu-portable gpu,scarce-local,fp16
generate guarded gpu-portable llvmpipe
generate look-back gpu-single-pass ''
generate nvidia gpu-single-pass gpu,scarce-local,nvidia

strict=(clang -x cl -cl-std=CL1.2 -D__OPENCL_VERSION__=120 -S -pedantic-errors -Wno-ignored-pragmas -Werror=implicit-function-declaration -Werror=int-conversion
  -Werror=incompatible-pointer-types -Werror=return-type)
spir=(-target spir64 -emit-llvm -O0 -U__clang__)  # As for a compiler that has none of Clang's extensions.

# compiles FOLDER OPTION...: Clang lets a flexible array pass, so that is looked for in what it makes.
compiles() (
  cd "$work/$1"
  printf '%s\n' ./*.cl | xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "${strict[@]}" "${@:2}" || return 1
  ! grep -rn --include='*.ll' '= type .*\[0 x ' .
)

mkdir "$work/planted"
for planted in 'typedef struct { int count, items[]; } S; kernel void k(global S* s) { s->count = 0; }' \
  'kernel void k(global int* x) { *x = ({ 1; }); }' 'kernel void k(global int* x) { *x = sub_group_any(1); }'; do
  echo "$planted" >"$work/planted/fault.cl"
  rm -f "$work/planted/fault.ll"
  exits 1 compiles planted "${spir[@]}"
done

for folder in cpu gpu look-back; do exits 0 compiles "$folder" "${spir[@]}"; done
exits 0 compiles guarded "${spir[@]}" -w  # Its loop macros are for Mesa alone, whose compiler is Clang.
exits 0 compiles gpu -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1 -Wno-gnu-auto-type

# The device at hand may have no sub-groups, so a scan and a sort are told that it has. AMD's have only a barrier.
mkdir "$work/sub-groups"
for kernel in 'cls_scan_by_look_back' 'cls_sweep_tile'; do
  sed 's/^#define CLS_SUB_GROUP_SIZE .*/#define CLS_SUB_GROUP_SIZE 64/' "$(grep -l "$kernel" "$work"/gpu/*.cl | head -1)" >"$work/sub-groups/$kernel.cl"
done
exits 0 compiles sub-groups "${spir[@]}" -cl-std=CL2.0
exits 0 grep -l 'call.*sub_group_ballot' "$work"/sub-groups/*.ll
exits 0 compiles sub-groups -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1 -Wno-gnu-auto-type -cl-std=CL2.0
exits 0 grep -l sub_group_barrier "$work"/sub-groups/*.s

exits 0 compiles nvidia -target nvptx64-nvidia-nvcl -march=sm_50 -O1 -w -fasm -Xclang -cl-ext=+all \
  -Xclang -target-feature -Xclang +ptx63

# Only NVIDIA's assembler reads the inline PTX. That of CUDA 12 is the last to know cards before Turing.
assembler=${CLSPLICE_DRIVERS_DIR-build/drivers}/ptxas
if ! compgen -G "$assembler/lib/*/site-packages/nvidia/cuda_nvcc/bin/ptxas" >/dev/null; then
  /usr/bin/python3 -m venv "$assembler" && "$assembler/bin/pip" install -q nvidia-cuda-nvcc-cu12==12.4.131
fi
ptxas=("$assembler"/lib/*/site-packages/nvidia/cuda_nvcc/bin/ptxas -arch=sm_50 -O0 -o "$work/cubin")
sed -zi 's/\(\.func[^;{]*_Z[^;{]*\);/\1{ ret; }/g' "$work"/nvidia/*.s  # Empty bodies for the built-in functions.
for ptx in "$work"/nvidia/*.s; do exits 0 "${ptxas[@]}" "$ptx"; done
sed 's/atom\.global/atom.acq_rel.gpu.global/' "$(grep -l 'atom\.global' "$work"/nvidia/*.s | head -1)" >"$work/volta.s"
exits 255 "${ptxas[@]}" "$work/volta.s" && shows 'sm_70'

cat "$work"/*/*.cl >"$work/all"
for template in templates/*/*.cl; do
  grep -qF -- "$(awk 'length > length(longest) { longest = $0 } END { print longest }' "$template")" "$work/all" ||
    fail "no program of every_template.toml has $template"
done

# The guard against loops that are cut short needs each kernel to end with it.
mapfile -t guarded < <(printf '%s\n' templates/*/*.cl | grep -v cpu)
exits 0 awk '/^  CLS_ENTER[A-Z_]*\(\);$/ { open = 1 } /CLS_LEAVE\(\);/ { open = 0 } /^}/ && open { print FILENAME ":" FNR; open = 0 }' \
  "${guarded[@]}"
lacks '\.cl'
