# Workload lists need no GPU compiler: the kernels come from jarnevon_builtin.
file(GLOB workload_lists CONFIGURE_DEPENDS *_conformance.cpp)
jarnevon_add_test(conformance SOURCES ${workload_lists} KERNEL_SOURCES conformance.cpp LIBRARIES jarnevon_builtin)
jarnevon_add_test(gemm PROGRAM ops KERNEL_SOURCES gemm.cpp LIBRARIES jarnevon_builtin)
jarnevon_add_test(fft PROGRAM ops KERNEL_SOURCES fft.cpp)
jarnevon_add_test(reduce PROGRAM ops KERNEL_SOURCES reduce.cpp)
jarnevon_add_test(sort PROGRAM ops KERNEL_SOURCES sort.cpp)
jarnevon_add_test(spmv PROGRAM ops KERNEL_SOURCES spmv.cpp)

jarnevon_add_script_test(cold_start.data replay_efficiency.sh $<TARGET_FILE:bench_cold_start> a100 gemm_a100.csv 0.95)
if(TARGET bench_spmv_crossover)
  add_dependencies(tested_programs bench_spmv_crossover)
  jarnevon_add_script_test(spmv_crossover.amd.data replay_efficiency.sh $<TARGET_FILE:bench_spmv_crossover>
                           radeonvii spmv_csr_radeonvii.csv 0.96)
  jarnevon_add_script_test(spmv_crossover.nvidia.data replay_efficiency.sh $<TARGET_FILE:bench_spmv_crossover>
                           a100 spmv_csr_nvidia.csv 0.96)
endif()
