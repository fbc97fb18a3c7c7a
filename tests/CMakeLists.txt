option(JARNEVON_KERNEL_TESTS_ONLY "Leave out the tests that are the same for every backend" OFF)
option(JARNEVON_SIMULATOR "With the hip preset and gfx90a among GPU_TARGETS, build the simulator and its tests" OFF)

add_compile_options(${jarnevon_quick_build})
find_package(Catch2 REQUIRED)
include(support/add_test.cmake)

# tests/run.sh builds this folder and the examples, and so needs to be told which other programs the tests run.
add_custom_target(tested_programs ALL)
add_dependencies(tested_programs jarnevon bench_cold_start)

# Ninja starts its jobs in this order. The longest, test_tools, and all that it waits for come first.
set(folders cli package)
if(NOT JARNEVON_KERNEL_TESTS_ONLY)
  list(APPEND folders tools tune laws graph optimize core project runtime table)
endif()
list(APPEND folders autotuner bench ops backend metadata)
if(JARNEVON_SIMULATOR)
  list(APPEND folders simulator)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
