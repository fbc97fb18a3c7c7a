if(CMAKE_HIP_COMPILER_LOADED)
  list(LENGTH CMAKE_HIP_ARCHITECTURES target_count)
elseif(JARNEVON_BACKEND STREQUAL "hip")
  list(LENGTH GPU_TARGETS target_count)
elseif(JARNEVON_BACKEND STREQUAL "cuda")
  list(LENGTH CMAKE_CUDA_ARCHITECTURES target_count)
else()
  return()
endif()

find_package(nlohmann_json CONFIG REQUIRED)
# A target of its own, so that the other sources stay plain C++: in HIP mode, the JSON library crashes clang 15.
add_library(jarnevon_dry_run STATIC)
target_link_libraries(jarnevon_dry_run PRIVATE jarnevon_test_support)
jarnevon_kernel_sources(jarnevon_dry_run dry_run.cpp)
jarnevon_add_test(metadata SOURCES code_objects.cpp metadata.cpp
                  LIBRARIES jarnevon_builtin jarnevon_dry_run nlohmann_json::nlohmann_json)
target_compile_definitions(test_metadata PRIVATE JARNEVON_GPU_TARGETS=${target_count})

file(STRINGS dry_calls.txt dry_calls)
list(TRANSFORM dry_calls PREPEND LINKER:--wrap=${JARNEVON_BACKEND})
target_link_options(test_metadata PRIVATE ${dry_calls} LINKER:--wrap=__${JARNEVON_BACKEND}RegisterFunction)
