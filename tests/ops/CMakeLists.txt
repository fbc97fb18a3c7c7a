add_library(jarnevon_conformance STATIC)
target_link_libraries(jarnevon_conformance PUBLIC jarnevon_test_main jarnevon_builtin)
jarnevon_kernel_sources(jarnevon_conformance conformance.cpp)

# Workload lists need no GPU compiler: the kernels come from jarnevon_builtin.
jarnevon_add_test(conformance LIBRARIES jarnevon_conformance SOURCES
  fft_conformance.cpp
  gemm_conformance.cpp
  reduce_conformance.cpp
  sort_conformance.cpp
  spmv_conformance.cpp
)
jarnevon_add_test(gemm KERNEL_SOURCES gemm.cpp LIBRARIES jarnevon_builtin)
jarnevon_add_test(fft KERNEL_SOURCES fft.cpp)
target_include_directories(test_fft PRIVATE "${PROJECT_SOURCE_DIR}/src")
jarnevon_add_test(reduce KERNEL_SOURCES reduce.cpp)
jarnevon_add_test(sort KERNEL_SOURCES sort.cpp)
jarnevon_add_test(spmv KERNEL_SOURCES spmv.cpp)
