add_library(jarnevon_conformance STATIC)
target_link_libraries(jarnevon_conformance PUBLIC jarnevon_test_main jarnevon_builtin)
jarnevon_kernel_sources(jarnevon_conformance conformance.cpp)

# Workload lists need no GPU compiler: the kernels come from jarnevon_builtin.
file(GLOB workload_lists CONFIGURE_DEPENDS *_conformance.cpp)
jarnevon_add_test(conformance LIBRARIES jarnevon_conformance SOURCES ${workload_lists})
jarnevon_add_test(gemm KERNEL_SOURCES gemm.cpp LIBRARIES jarnevon_builtin)
jarnevon_add_test(fft KERNEL_SOURCES fft.cpp)
target_include_directories(test_fft PRIVATE "${PROJECT_SOURCE_DIR}/src")
jarnevon_add_test(reduce KERNEL_SOURCES reduce.cpp)
jarnevon_add_test(sort KERNEL_SOURCES sort.cpp)
jarnevon_add_test(spmv KERNEL_SOURCES spmv.cpp)

jarnevon_add_script_test(cold_start.data replay_efficiency.sh $<TARGET_FILE:bench_cold_start> a100 gemm_a100.csv 0.95)
if(TARGET bench_spmv_crossover)
  jarnevon_add_script_test(spmv_crossover.amd.data replay_efficiency.sh $<TARGET_FILE:bench_spmv_crossover>
                           radeonvii spmv_csr_radeonvii.csv 0.96)
  jarnevon_add_script_test(spmv_crossover.nvidia.data replay_efficiency.sh $<TARGET_FILE:bench_spmv_crossover>
                           a100 spmv_csr_nvidia.csv 0.96)
endif()
