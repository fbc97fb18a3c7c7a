add_library(jarnevon_builtin STATIC)
target_include_directories(jarnevon_builtin INTERFACE "${PROJECT_SOURCE_DIR}/src")
jarnevon_use(blas ops)
target_link_libraries(jarnevon_builtin PUBLIC jarnevon::core jarnevon::blas PRIVATE jarnevon::ops)
jarnevon_kernel_sources(jarnevon_builtin
  fft.cpp
  gemm.cpp
  reduce.cpp
  sort.cpp
  spmv.cpp
)
