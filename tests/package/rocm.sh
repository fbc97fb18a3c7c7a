#!/usr/bin/env bash
# rocm.sh COMPILER: the build finds ROCm wherever AMD's packages put it. The ROCm here is a mock, laid out as theirs.
source "$(dirname "$0")/check.sh"
unset ROCM_PATH CMAKE_CXX_COMPILER_LAUNCHER
compiler=$1
rocm=$scratch/machine/opt/rocm-6.4.0

mkdir -p "$rocm"/{bin,include/hip,lib/cmake/{hip,amd_comgr,rocprim}} links
ln -s rocm-6.4.0 machine/opt/rocm
ln -s "$rocm/bin/hipcc" links/hipcc
touch "$rocm"/{include/hip/hip_runtime.h,lib/cmake/amd_comgr/amd_comgr-config.cmake}
printf '#!/bin/sh\nexec "%s" "$@"\n' "$compiler" >"$rocm/bin/hipcc"
printf '#!/bin/sh\necho gfx000\ncat "%s/gpus"\n' "$scratch" >"$rocm/bin/rocm_agent_enumerator"
chmod +x "$rocm"/bin/*
echo 'add_library(roc::rocprim INTERFACE IMPORTED)' >"$rocm/lib/cmake/rocprim/rocprim-config.cmake"
cat >"$rocm/lib/cmake/hip/hip-config.cmake" <<'END'
find_package(amd_comgr REQUIRED)
set(GPU_BUILD_TARGETS "${GPU_TARGETS}" CACHE STRING "")
add_library(hip::device INTERFACE IMPORTED)
message("mock HIP for [${GPU_BUILD_TARGETS}]")
END

used_the_mock() {
  for entry in hip_DIR amd_comgr_DIR rocprim_DIR "${@:2}"; do
    grep -q "^$entry:[A-Z]*=$scratch/" "$1/CMakeCache.txt" || fail "$(grep "^$entry:" "$1/CMakeCache.txt")"
  done
}
preset() { succeeds cmake -S "$root" --preset hip -DJARNEVON_BUILD_TESTS=OFF -DJARNEVON_BUILD_BENCHMARKS=OFF -B "$@"; }

# The preset builds for the GPUs that are present, or for those of the flag that a program without code names.
printf '%s\n' gfx942 gfx942 gfx9-4-generic gfx1100 >gpus
ROCM_PATH=$rocm preset by_variable
used_the_mock by_variable CMAKE_CXX_COMPILER
printed "mock HIP for [gfx942;gfx1100]"
ROCM_PATH=$rocm preset by_variable -DGPU_TARGETS=gfx950
printed "mock HIP for [gfx950]"
[[ $(grep -o -- '--offload-arch=[a-z0-9]*' by_variable/build.ninja | sort -u) == --offload-arch=gfx950 ]] ||
  fail "it builds for other GPUs too"

: >gpus
PATH=$scratch/links:$PATH preset by_link
used_the_mock by_link CMAKE_CXX_COMPILER
printed "mock HIP for [gfx90a;gfx1030]"

# A project that uses the installed package.
succeeds cmake -S "$root" -B library -DJARNEVON_BUILD_PROGRAM=OFF
succeeds cmake --install library --prefix "$scratch/package"
mkdir project
printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(p CXX)' 'find_package(jarnevon REQUIRED COMPONENTS ops)' \
  >project/CMakeLists.txt
consume() {
  succeeds cmake -S project -B "$@" -DJARNEVON_BACKEND=hip "-DCMAKE_PREFIX_PATH=$scratch/package"
  used_the_mock "$1"
}
consume linked_compiler "-DCMAKE_CXX_COMPILER=$scratch/links/hipcc"
consume cache_variable "-DROCM_PATH=$rocm"
# CMake looks for /opt/rocm below this root, and for no hipcc outside it.
consume standard_folder "-DCMAKE_FIND_ROOT_PATH=$scratch/machine" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY \
  "-DCMAKE_CXX_COMPILER=$compiler" -G Ninja "-DCMAKE_MAKE_PROGRAM=$(command -v ninja)"

# The scripts install Debian's HIP only where there is no other.
source "$root/cmake/setup.sh"
install_packages() { echo "installs $*"; }
mkdir tools
ln -s "$(command -v realpath)" tools
standard_rocm=$scratch/nowhere
[[ $(PATH=$scratch/tools install_hip) == "installs hipcc"* ]] || fail "HIP is not installed on a machine without it"
[[ -z $(PATH=$scratch/tools ROCM_PATH=$rocm install_hip) ]] || fail "ROCM_PATH is ignored"
[[ -z $(PATH=$scratch/links:$scratch/tools install_hip) ]] || fail "the hipcc on the PATH is ignored"
[[ -z $(standard_rocm=$scratch/machine/opt/rocm install_hip) ]] || fail "/opt/rocm is ignored"
