find_package(Catch2 REQUIRED)
include(support/add_test.cmake)

add_subdirectory(backend)
add_subdirectory(ops)
add_subdirectory(learn)
