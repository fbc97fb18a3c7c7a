option(JARNEVON_KERNEL_TESTS_ONLY "Leave out the tests that are the same for every backend" OFF)
option(JARNEVON_SIMULATOR "With the hip preset and gfx90a among GPU_TARGETS, build the simulator and its tests" OFF)

add_compile_options(${jarnevon_quick_build})
find_package(Catch2 REQUIRED)
include(support/add_test.cmake)

# tests/run.sh builds this folder and the examples, and so needs to be told which other programs the tests run.
add_custom_target(tested_programs ALL)
add_dependencies(tested_programs jarnevon bench_cold_start)

foreach(folder autotuner backend bench cli metadata ops package)
  add_subdirectory(${folder})
endforeach()
if(JARNEVON_SIMULATOR)
  add_subdirectory(simulator)
endif()
if(NOT JARNEVON_KERNEL_TESTS_ONLY)
  foreach(folder core graph optimize project runtime table tools tune laws)
    add_subdirectory(${folder})
  endforeach()
endif()
