# From 345 candidates to 8. Only pruning_shipped is built by default, as the others compile every kernel.
function(add_product_library target)
  add_library(${target} OBJECT ${ARGN})
  jarnevon_kernel_sources(${target} library.cpp)
  target_link_libraries(${target} PUBLIC jarnevon::compiled)
endfunction()
if(JARNEVON_BACKEND STREQUAL "host")
  add_compile_options(-O1)  # These kernels are timed.
endif()

# The table is checked in, already pruned, so this needs neither the tuner nor a solver.
add_product_library(pruning_shipped)
jarnevon_add_table(pruning_shipped TABLE shipped.csv NAME product_table)

# The same source before pruning: a table without rows keeps everything.
add_product_library(pruning_wide EXCLUDE_FROM_ALL)
jarnevon_add_table(pruning_wide TABLE empty.csv NAME product_table)

# The whole loop as a build step: tune on this machine, prune, refit and embed.
jarnevon_use(optimize cli)
add_executable(pruning_tuner EXCLUDE_FROM_ALL)
jarnevon_kernel_sources(pruning_tuner tuner.cpp)
target_link_libraries(pruning_tuner PRIVATE jarnevon::cli)
add_product_library(pruning_fresh EXCLUDE_FROM_ALL)
jarnevon_add_table(pruning_fresh TUNER pruning_tuner SHAPES shapes.csv KEEP 8 NAME product_table)

if(NOT JARNEVON_BACKEND STREQUAL "host")
  function(add_kernel_count_test target count)
    add_test(NAME example.${target} COMMAND "${CMAKE_COMMAND}" "-DOBJECT=$<TARGET_OBJECTS:${target}>" -DEXPECTED=${count}
                                            -P "${CMAKE_CURRENT_SOURCE_DIR}/count_kernels.cmake")
  endfunction()
  add_kernel_count_test(pruning_shipped 8)
  add_kernel_count_test(pruning_wide 345)
  add_test(NAME example.pruning_wide.build COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target pruning_wide)
  set_tests_properties(example.pruning_wide.build PROPERTIES LABELS exhaustive FIXTURES_SETUP pruning_wide)
  set_tests_properties(example.pruning_wide PROPERTIES LABELS exhaustive FIXTURES_REQUIRED pruning_wide)
endif()
