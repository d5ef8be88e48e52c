#!/usr/bin/env bash
# With the built programs in the folder $1, has Clang compile every template as strict OpenCL C 1.2, for hardware that
# the tests cannot run on: to SPIR, to the machine code of AMD's GPUs, and to the PTX of NVIDIA's older cards.
# shellcheck source=tests/programs/checks.sh
source "$(dirname "$0")/../programs/checks.sh"
cd "$(dirname "$0")/../.."
# shellcheck source=tools/packages.sh
source tools/packages.sh
require_packages clang
bin=$(realpath "$1")
export CLSPLICE_CACHE_DIR=off CLSPLICE_TUNING_DIR=off

# generate FOLDER STRATEGY TRAITS: the impostor makes the library write its programs for that kind of device.
generate() {
  exits 0 env LD_PRELOAD="$bin/libclsplice-impostor.so" CLSPLICE_DUMP_DIR="$work/$1" CLSPLICE_STRATEGY="$2" \
    CLSPLICE_TEST_TRAITS="$3" "$bin/clsplice" source tests/drivers/every_template.toml
}
generate cpu cpu ''
generate gpu gpu-portable gpu,scarce-local,fp16
generate guarded gpu-portable llvmpipe
generate look-back gpu-single-pass ''
generate nvidia gpu-single-pass gpu,scarce-local,nvidia

strict=(clang -x cl -cl-std=CL1.2 -pedantic-errors -Wno-everything -Werror=pedantic -Werror=implicit-function-declaration
  -Werror=int-conversion -Werror=incompatible-pointer-types -Werror=return-type -S -o /dev/null)
spir=(-target spir64 -emit-llvm -O0)
amd=(-target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1)

# compile FOLDER OPTION...
compile() {
  echo "strict: $*"
  exits 0 xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "${strict[@]}" "${@:2}" < <(find "$work/$1" -name '*.cl')
}

mkdir "$work/planted"
echo 'typedef struct { int count; int items[]; } flexible;' >"$work/planted/flexible.cl"
exits 123 xargs "${strict[@]}" "${spir[@]}" <<<"$work/planted/flexible.cl"

for folder in cpu gpu guarded look-back; do compile "$folder" "${spir[@]}"; done
compile gpu "${amd[@]}"
compile nvidia -target nvptx64-nvidia-nvcl -march=sm_50 -O1 -Wno-language-extension-token

cat "$work"/*/*.cl >"$work/all"
for template in templates/*/*.cl; do
  grep -qF -- "$(awk 'length > length(longest) { longest = $0 } END { print longest }' "$template")" "$work/all" ||
    fail "no program of every_template.toml has $template"
done

# The guard against loops that are cut short needs each kernel to end with it.
exits 0 awk '/CLS_ENTER\(\);/ { open = 1 } /CLS_LEAVE\(\);/ { open = 0 } /^}/ && open { print FILENAME ":" FNR; open = 0 }' \
  templates/{common,gpu}/*.cl
lacks '\.cl'
