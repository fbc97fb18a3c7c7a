jarnevon_use(cli)
add_executable(jarnevon jarnevon.cpp)
target_link_libraries(jarnevon PRIVATE jarnevon::cli jarnevon_builtin)

add_executable(bench_cold_start cold_start.cpp)
target_link_libraries(bench_cold_start PRIVATE jarnevon::core)
