jarnevon_use(optimize cli)
add_executable(jarnevon jarnevon.cpp)
target_link_libraries(jarnevon PRIVATE jarnevon::cli jarnevon_builtin)

add_executable(bench_cold_start cold_start.cpp)
target_link_libraries(bench_cold_start PRIVATE jarnevon::core)

if(JARNEVON_BUILD_BENCHMARKS)
  add_executable(bench_schedule schedule.cpp)
  target_link_libraries(bench_schedule PRIVATE jarnevon::optimize)
  add_subdirectory(gpu)
endif()

if(JARNEVON_BUILD_BENCHMARKS AND JARNEVON_BACKEND STREQUAL "host")
  find_package(benchmark CONFIG REQUIRED)
<<<<<<< Updated upstream
  add_executable(bench_spmv_crossover spmv_crossover.cpp)
  target_link_libraries(bench_spmv_crossover PRIVATE jarnevon::backend)

  add_executable(bench_select select.cpp)
=======
  add_executable(bench_select select.cpp select_heuristic.cpp)
>>>>>>> Stashed changes
  add_executable(bench_table_scale table_scale.cpp)
  foreach(target bench_select bench_table_scale)
    target_compile_options(${target} PRIVATE -O2)
    target_link_libraries(${target} PRIVATE jarnevon::backend benchmark::benchmark)
  endforeach()
endif()
