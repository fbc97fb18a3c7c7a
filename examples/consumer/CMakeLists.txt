# A whole project that uses Jarnevon. Copy this folder anywhere, and build it with g++, with hipcc as the C++ compiler,
# or with CMake's HIP language (-DCMAKE_HIP_COMPILER=...).
cmake_minimum_required(VERSION 3.24)
project(scale LANGUAGES CXX)
if(CMAKE_HIP_COMPILER)
  enable_language(HIP)
endif()
enable_testing()

set(JARNEVON_GIT "" CACHE STRING "Fetch Jarnevon from this git URL, instead of finding an installed one")
set(JARNEVON_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")
option(SCALE_KERNEL "Build the kernel and its test; without a GPU compiler this needs Boost.Context" ON)
option(SCALE_TUNE "Build the tuner, and measure the table on this machine" OFF)

if(JARNEVON_GIT)
  include(FetchContent)
  FetchContent_Declare(jarnevon GIT_REPOSITORY "${JARNEVON_GIT}" GIT_TAG "${JARNEVON_GIT_TAG}")
  FetchContent_MakeAvailable(jarnevon)
else()
  find_package(jarnevon 0.1 REQUIRED)
endif()

# Selection, with the table inside. It needs only Boost.Hana.
add_library(choose choose.cpp)
target_link_libraries(choose PUBLIC jarnevon::core)
if(SCALE_TUNE)
  jarnevon_use(cli)
  add_executable(tuner)
  jarnevon_kernel_sources(tuner tuner.cpp)
  target_link_libraries(tuner PRIVATE jarnevon::cli)

  jarnevon_add_table(choose NAME scale_table TUNER tuner SHAPES shapes.csv TABLE_VARIABLE measured)
  jarnevon_add_coverage_test(coverage TUNER tuner TABLE "${measured}" SHAPES shapes.csv)
else()
  jarnevon_add_table(choose NAME scale_table TABLE tuned.csv)

  add_executable(table_test table_test.cpp)
  target_link_libraries(table_test PRIVATE choose)
  add_test(NAME table COMMAND table_test)
endif()

if(SCALE_KERNEL)
  add_executable(kernel_test)
  jarnevon_kernel_sources(kernel_test kernel_test.cpp)
  target_link_libraries(kernel_test PRIVATE choose)
  add_test(NAME kernel COMMAND kernel_test)
  set_tests_properties(kernel PROPERTIES SKIP_RETURN_CODE 77)
endif()
