jarnevon_use(blas ops optimize cli)

add_library(jarnevon_builtin STATIC)
target_include_directories(jarnevon_builtin PUBLIC "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(jarnevon_builtin PUBLIC jarnevon::core jarnevon::blas PRIVATE jarnevon::ops)
file(GLOB operations CONFIGURE_DEPENDS */*.cpp)
jarnevon_kernel_sources(jarnevon_builtin ${operations})
if(JARNEVON_BACKEND STREQUAL "host")
  # Here most of the time goes into what the operations share. A GPU's kernels are better compiled side by side.
  set_target_properties(jarnevon_builtin PROPERTIES UNITY_BUILD ON)
endif()

add_executable(jarnevon main.cpp)
target_link_libraries(jarnevon PRIVATE jarnevon::cli jarnevon_builtin)
