set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_compile_options(${jarnevon_quick_build})
jarnevon_use(hip_on_cpu ops)
link_libraries(jarnevon::hip_on_cpu)

function(add_example name source)
  add_executable(${name})
  jarnevon_kernel_sources(${name} ${source})
  target_link_libraries(${name} PRIVATE jarnevon::compiled ${ARGN})
endfunction()

add_example(01_first_kernel 01_first_kernel.cpp)

jarnevon_add_tuner(02_tune OPERATION_HEADER 02_tune/operation.hpp)

add_example(03_embed_table 03_embed_table.cpp)
jarnevon_add_table(03_embed_table TABLE 02_tune/tuned.csv TUNER 02_tune NAME row_sum_table)
jarnevon_add_coverage_test(example.coverage TUNER 02_tune TABLE 02_tune/tuned.csv SHAPES 02_tune/shapes.csv)

add_example(04_hot_shapes 04_hot_shapes.cpp)

jarnevon_add_tuner(05_fixture 05_fixture.cpp)

add_subdirectory(07_search)

add_example(08_autotune 08_autotune.cpp)

add_example(09_strategies 09_strategies.cpp jarnevon::ops)

add_executable(10_field_kinds 10_field_kinds.cpp)
target_link_libraries(10_field_kinds PRIVATE jarnevon::core)

add_example(11_split 11_split/main.cpp)
jarnevon_split_source(11_split 11_split/part.cpp PARTS 2)

# In a GPU build the conformance suite runs these kernels, which take long to compile.
if(JARNEVON_BACKEND STREQUAL "host")
  add_example(12_operations 12_operations.cpp jarnevon::ops)
  add_test(NAME example.12_operations COMMAND 12_operations)
  jarnevon_share_headers(kernel 12_operations)
endif()

add_example(13_planning 13_planning/conjugate_gradient.cpp)

jarnevon_share_headers(kernel 01_first_kernel 02_tune 04_hot_shapes 05_fixture 09_strategies 10_field_kinds 11_split)
jarnevon_share_headers(tables 03_embed_table 08_autotune 13_planning)

# The attention kernel stands for a user's, and does not follow this project's warnings.
add_compile_options($<$<COMPILE_LANGUAGE:CXX,HIP>:-Wno-conversion>)
add_subdirectory(06_attention)
