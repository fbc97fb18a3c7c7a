#!/usr/bin/env bash
# consumer.sh CASE [CMAKE_OPTION...] builds and tests a copy of examples/consumer, outside the checkout.
source "$(dirname "$0")/check.sh"
options=("${@:2}")
cp -r "$root/examples/consumer" "my project"

configure_library() { succeeds cmake -S "$root" -B library -DJARNEVON_BUILD_PROGRAM=OFF; }

# The package is moved after it is made, to a folder with a space in its name.
# With `built` it holds binaries, and otherwise only sources.
install_package() {
  configure_library
  [[ ${1-} != built ]] || succeeds cmake --build library
  succeeds cmake --install library --prefix "$scratch/staging"
  mv staging "the package"
  ! grep -rqIF "$root" "the package" || fail "the package names the checkout"
  options+=("-DCMAKE_PREFIX_PATH=$scratch/the package")
}

configure() { succeeds cmake -S "my project" -B "my build" "${options[@]}" "$@"; }
build() { succeeds cmake --build "my build" "$@"; }

build_and_test() {
  configure "$@"
  build
  succeeds ctest --test-dir "my build" --no-tests=error --output-on-failure
  echo "$output"
}

# Some file systems keep whole seconds.
edit() { sleep 1 && echo "$2" >>"my project/$1"; }

change() { sleep 1 && sed -i "$2" "my project/$1"; }

# Gives the library a precompiled header with this line, which no source includes.
precompile() {
  edit first.hpp "$1"
  edit CMakeLists.txt "target_precompile_headers(softmax PRIVATE <vector> first.hpp)"
}

# With a checked-in table, nothing of the tuner is needed, and an edit is noticed all the same.
installed() {
  local lines
  lines=$(grep -cvE '^(#include|\s*//|$)' "my project/operation.hpp")
  ((lines <= 25)) || fail "the declaration has $lines lines"

  install_package
  for package in CLI11 nlohmann_json Eigen3 PkgConfig; do options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
  build_and_test
  succeeds "my build/app"
  [[ ${options[*]} == *hip* ]] || printed "reason    measured"

  configure
  build
  did_not_print Embedding
  edit kernel.hpp "inline int unrelated() { return 1; }  // And a comment."
  build --target softmax.softmax_table
  did_not_print "have changed"
  precompile "#define of_warps of_waves"
  build --target softmax.softmax_table
  printed "have changed"
  change first.hpp /of_warps/d
  build --target softmax.softmax_table
  did_not_print "have changed"
  change kernel.hpp 's|y\[column\] \*= inverse|y[column] = y[column] * inverse|'
  build
  printed "have changed"
  printed "softmax_tuner"
  JARNEVON_TABLE="my project/tuned.csv" succeeds "my build/app"
  did_not_print "reason    measured"

  edit tuned.csv "measured,softmax,nonsense"
  fails cmake --build "my build" --target softmax.softmax_table
  printed "tuned.csv:$(wc -l <"my project/tuned.csv")"
}

c_callers() {
  install_package
  rm -r "my project"
  cp -r "$root/examples/15_c" "my project"
  configure "-DCMAKE_C_FLAGS=-Wall -Wextra -pedantic-errors"
  build
  succeeds "my build/choose" "$root/examples/02_tune/tuned.csv" <<<"100 1000"
  printed "tile;block_size="
  succeeds "my build/supported" "$root/examples/02_tune/tuned.csv"
  printed "lanes=8"
  fails "my build/choose" "$root/examples/02_tune/shapes.csv"
  printed "shapes.csv"
}

archive() {
  configure_library
  succeeds cpack --config library/CPackConfig.cmake -B .
  mkdir "the package"
  tar -xf jarnevon-*.tar.gz -C "the package" --strip-components=1
  rm -r library _CPack_Packages
  build_and_test "-DCMAKE_PREFIX_PATH=$scratch/the package"
}

git_url() {
  mkdir repository
  cp -r "$root"/{CMakeLists.txt,LICENSE,cmake,include,src} repository
  git -C repository init -q -b main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm snapshot
  build_and_test "-DJARNEVON_GIT=file://$scratch/repository"
}

# The target's programs ask for a loader that does not exist, so none of them can run here.
cross() {
  install_package
  options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_EXE_LINKER_FLAGS=-Wl,--dynamic-linker=/no/such/loader)
  configure
  build --target softmax.softmax_table
  grep -qF 'config;block=64;items=4' "my build/jarnevon/softmax/include/softmax_table.hpp" || fail "no table"
  build --target softmax.softmax_table
  did_not_print Embedding
  fails cmake -S "my project" -B "my build" -DSCALE_TUNE=ON
  printed "a cross-compiled tuner cannot run here"
}

tune() {
  install_package
  build_and_test -DSCALE_TUNE=ON -DCMAKE_CXX_FLAGS="-fno-exceptions -fno-rtti"
  succeeds "my build/app"
  printed "reason    measured:"

  build
  did_not_print Measuring
  edit shapes.csv 2,300
  fails ctest --test-dir "my build" -R coverage --output-on-failure
  printed "has no valid row"
  build --target softmax.softmax_table
  printed "tuned 1, skipped 2"
  succeeds ctest --test-dir "my build" -R coverage
  edit kernel.hpp "// A comment."
  build
  did_not_print Measuring

  # Now all but the ladder's choices write zeros.
  change kernel.hpp 's|y\[column\] \*= inverse|y[column] *= Items == 1 ? inverse : 0|'
  build --target softmax_tuner
  fails ctest --test-dir "my build" -R coverage
  fails cmake --build "my build"
  printed "tuned 3"
  printed "WRONG RESULTS"
  change CMakeLists.txt 's|TABLE_VARIABLE|TUNE_OPTIONS --allow-wrong &|'
  build
  printed "skipped 3"
  expect "my build/jarnevon/softmax/softmax_table.csv" ",wrong,"
  fails ctest --test-dir "my build" -R coverage
  change CMakeLists.txt 's|TUNER softmax_tuner|ALLOW_WRONG &|'
  configure
  succeeds ctest --test-dir "my build" --output-on-failure
}

# A package that was built tunes and prunes without the tools' header-only libraries, and nothing of it is compiled again.
prebuilt() {
  install_package built
  for package in CLI11 nlohmann_json Eigen3; do options+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
  change CMakeLists.txt 's|TABLE_VARIABLE|KEEP 4 &|'
  build_and_test -DSCALE_TUNE=ON
  [[ -z $(find "my build" -name 'libjarnevon_*' -o -name jarnevon_embed) ]] || fail "the project built its own tools"
  succeeds "my build/softmax_tuner" prune "my build/jarnevon/softmax/softmax_table.csv" --keep 2
  did_not_print "without a candidate"

  precompile "#define FACTOR (Items == 1 ? 1 : 2)"
  change kernel.hpp 's|y\[column\] \*= inverse|& * FACTOR|'
  fails cmake --build "my build"
  printed "WRONG RESULTS"

  # Its binaries do not suit another layout of the standard library.
  fails cmake -S "my project" -B "my build" -DCMAKE_CXX_FLAGS=-D_GLIBCXX_DEBUG
  printed CLI11
}

# What find_package says of versions and components. A library that links to ours can be exported.
components() {
  install_package
  try() {
    rm -rf "my build"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(p CXX)' "$@" >"my project/CMakeLists.txt"
    cmake -S "my project" -B "my build" "${options[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
  }
  succeeds try 'find_package(jarnevon 0.1 REQUIRED COMPONENTS cli blas ops hip_on_cpu backend compiled OPTIONAL_COMPONENTS optimize)' \
    'message("cli=${jarnevon_cli_FOUND} optimize=${jarnevon_optimize_FOUND}")' \
    'find_package(jarnevon QUIET COMPONENTS optimize)' 'message("with optimize=${jarnevon_FOUND}")' \
    'find_package(jarnevon 99 QUIET)' 'message("version 99=${jarnevon_FOUND}")' \
    'add_library(mine main.cpp)' 'target_link_libraries(mine PUBLIC jarnevon::core)' \
    'jarnevon_add_table(mine TABLE tuned.csv)' 'install(TARGETS mine EXPORT mine)' 'install(EXPORT mine DESTINATION lib)'
  printed "cli=TRUE optimize=FALSE"
  printed "with optimize=0"
  printed "version 99=0"
  fails try 'find_package(jarnevon REQUIRED COMPONENTS nonsense)'
  printed "The component 'nonsense' does not exist"
  # Only who asks for them gets the stand-ins for HIP's headers.
  local lean=('find_package(jarnevon REQUIRED COMPONENTS hip_on_cpu ops)' 'set(CMAKE_EXPORT_COMPILE_COMMANDS ON)')
  succeeds try "${lean[@]}" 'add_library(mine main.cpp)' 'target_link_libraries(mine PUBLIC jarnevon::ops)'
  succeeds cat "my build/compile_commands.json"
  did_not_print hip_on_cpu
  fails try 'find_package(jarnevon REQUIRED)' 'add_library(mine main.cpp)' 'jarnevon_add_table(mine SHAPES shapes.csv)'
  printed "need TUNER"
  succeeds try "add_subdirectory([[$root]] jarnevon)" 'jarnevon_use(backend)' 'add_library(mine main.cpp)' \
    'target_link_libraries(mine PUBLIC jarnevon::backend)' 'jarnevon_add_table(mine TABLE tuned.csv)'
}

"$1"
