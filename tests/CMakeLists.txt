option(JARNEVON_KERNEL_TESTS_ONLY "Leave out the tests that are the same for every backend" OFF)

find_package(Catch2 REQUIRED)
include(support/add_test.cmake)

foreach(folder backend bench cli metadata ops package)
  add_subdirectory(${folder})
endforeach()
if(NOT JARNEVON_KERNEL_TESTS_ONLY)
  foreach(folder core graph learn optimize project runtime table tune)
    add_subdirectory(${folder})
  endforeach()
endif()
