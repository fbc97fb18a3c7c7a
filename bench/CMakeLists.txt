jarnevon_use(optimize cli)
add_executable(jarnevon jarnevon.cpp)
target_link_libraries(jarnevon PRIVATE jarnevon::cli jarnevon_builtin)

add_executable(bench_cold_start cold_start.cpp)
target_link_libraries(bench_cold_start PRIVATE jarnevon::core)

if(JARNEVON_BUILD_BENCHMARKS)
  add_executable(bench_schedule schedule.cpp)
  target_link_libraries(bench_schedule PRIVATE jarnevon::optimize)
endif()
