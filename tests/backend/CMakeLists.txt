jarnevon_use(hip_on_cpu)
jarnevon_add_test(backend KERNEL_SOURCES backend.cpp launch_status.cpp LIBRARIES jarnevon::hip_on_cpu)
set_target_properties(test_backend PROPERTIES CUDA_RUNTIME_LIBRARY Shared)  # As a tuner has it.
if(JARNEVON_BACKEND STREQUAL "host")
  jarnevon_add_test(plain_hip PROGRAM library SOURCES plain_hip.cpp products.cpp LIBRARIES jarnevon::hip_on_cpu)
  jarnevon_add_script_test(plain_hip.lane_masks lane_masks.sh "${CMAKE_CXX_COMPILER}" "${JARNEVON_INCLUDE_DIR}")
endif()
