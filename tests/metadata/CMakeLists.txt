if(JARNEVON_BACKEND STREQUAL "hip")
  list(LENGTH GPU_TARGETS target_count)
elseif(JARNEVON_BACKEND STREQUAL "cuda")
  list(LENGTH CMAKE_CUDA_ARCHITECTURES target_count)
else()
  return()
endif()

find_package(nlohmann_json CONFIG REQUIRED)
jarnevon_add_test(metadata SOURCES code_objects.cpp metadata.cpp KERNEL_SOURCES dry_run.cpp
                  LIBRARIES jarnevon_builtin nlohmann_json::nlohmann_json)
target_compile_definitions(test_metadata PRIVATE JARNEVON_GPU_TARGETS=${target_count})

set(dry_calls LaunchKernel Malloc Free Memcpy MemcpyAsync MemsetAsync StreamCreate StreamSynchronize EventCreate)
list(TRANSFORM dry_calls PREPEND LINKER:--wrap=${JARNEVON_BACKEND})
target_link_options(test_metadata PRIVATE ${dry_calls} LINKER:--wrap=__${JARNEVON_BACKEND}RegisterFunction)
