find_package(Catch2 REQUIRED)
include(support/add_test.cmake)

add_subdirectory(backend)
add_subdirectory(ops)
add_subdirectory(learn)
add_subdirectory(graph)
add_subdirectory(optimize)
