add_executable(bench_cold_start cold_start.cpp)
target_link_libraries(bench_cold_start PRIVATE jarnevon::core)
