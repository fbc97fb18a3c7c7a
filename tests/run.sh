#!/bin/sh
# tests/run.sh [CTEST_OPTION...]: installs what is missing, builds, and runs the tests; on the GPU if there is one.
# Tests labelled builds or exhaustive are left out: `ctest --test-dir build -L LABEL` runs them.
set -eu
cd "$(dirname "$0")/.."
. cmake/setup.sh

preset=$(detect_preset)
install_packages $program_packages catch2 libbenchmark-dev openmpi-bin git make
configure "$preset"
cmake --build build --parallel "$(nproc)" --target examples/all tests/all
ctest --test-dir build --output-on-failure --label-exclude 'builds|exhaustive' --parallel "$(nproc)" "$@"
