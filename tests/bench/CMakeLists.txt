if(JARNEVON_BUILD_BENCHMARKS)
  jarnevon_add_test(bench_comparison PROGRAM ops SOURCES comparison.cpp LIBRARIES jarnevon_builtin)
  target_include_directories(test_ops PRIVATE "${PROJECT_SOURCE_DIR}/bench")
  jarnevon_add_script_test(bench_gpu bench_gpu.sh "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(bench_gpu PROPERTIES COST 1)
  add_dependencies(tested_programs bench_gpu)

  # A folder to carry to a machine that has only the GPU vendor's software.
  set(programs jarnevon bench_gpu 08_autotune test_autotuner test_backend test_conformance)
  list(TRANSFORM programs REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE files)
  add_custom_target(portable COMMAND sh "${PROJECT_SOURCE_DIR}/bench/gpu/portable/pack.sh" "${PROJECT_BINARY_DIR}/portable" ${files}
                    VERBATIM)
endif()
if(JARNEVON_BACKEND STREQUAL "hip")
  add_executable(compare_counts EXCLUDE_FROM_ALL ../simulator/compare_counts.cpp)
  target_link_libraries(compare_counts PRIVATE jarnevon_builtin)
endif()
