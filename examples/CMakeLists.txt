set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_compile_options(-O0)  # They are there to be read, and build twice as fast this way.
if(NOT JARNEVON_BACKEND STREQUAL "hip")
  include_directories(no_gpu)
endif()

add_executable(00_select 00_select.cpp)
target_link_libraries(00_select PRIVATE jarnevon::core)

add_executable(01_wrap_kernel)
jarnevon_kernel_sources(01_wrap_kernel 01_wrap_kernel.cpp)

jarnevon_use(cli)
add_executable(02_tune)
jarnevon_kernel_sources(02_tune 02_tune.cpp)
target_link_libraries(02_tune PRIVATE jarnevon::cli)

add_executable(03_embed_table 03_embed_table.cpp)
target_link_libraries(03_embed_table PRIVATE jarnevon::core)
jarnevon_add_table(03_embed_table TABLE row_sum/tuned.csv NAME row_sum_table)
jarnevon_add_coverage_test(example.coverage TUNER 02_tune TABLE row_sum/tuned.csv SHAPES row_sum/shapes.csv)

add_executable(conjugate_gradient)
jarnevon_kernel_sources(conjugate_gradient conjugate_gradient.cpp)
