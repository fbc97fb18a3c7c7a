#!/usr/bin/env bash
# Builds the built-in operations for gfx942 with HIP 6.4, rocPRIM 6.4 and clang 22, in build-gfx942/. Then it runs the
# conformance suite in the simulator, checks the kernels' LDS and scratch memory, and compares counts with rocPRIM's.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$here/../.."
. cmake/setup.sh
install_packages make clang-22 lld-22 llvm-22 clang-tools-22 libclang-rt-22-dev catch2 libboost-dev nlohmann-json3-dev
bash "$here/rocm_sdk.sh" build-gfx942/rocm
cd build-gfx942
make --no-print-directory -f "$here/gfx942.mk" -j "$(nproc)"

export SIMULATOR_GPU=mi300x
./test_metadata
./compare_counts
SIMULATOR_SEED=1 ./test_conformance '~[data]~[.]'
