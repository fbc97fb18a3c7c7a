# How this project builds its own program, tests, examples and benchmarks. Consumers never see it.
option(JARNEVON_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(JARNEVON_BACKEND STREQUAL "cuda")
  enable_language(CUDA)
  # So that tests/metadata can read the kernels.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=--compress=false>)
elseif(CMAKE_HIP_COMPILER)
  enable_language(HIP)
  set(CMAKE_HIP_EXTENSIONS OFF)
endif()
_jarnevon_choose_backend()
if(JARNEVON_BACKEND STREQUAL "hip")
  _jarnevon_search_rocm()
endif()
if(JARNEVON_BACKEND STREQUAL "hip" AND NOT CMAKE_HIP_COMPILER_LOADED AND NOT GPU_TARGETS)
  _jarnevon_present_gpus(jarnevon_gpus)
  if(AMDGPU_TARGETS)
    set(jarnevon_gpus ${AMDGPU_TARGETS})
  elseif(NOT jarnevon_gpus)
    set(jarnevon_gpus gfx90a gfx1030)  # One for each subgroup size.
  endif()
  set(GPU_TARGETS "${jarnevon_gpus}" CACHE STRING "The AMD GPUs to compile for" FORCE)
endif()
jarnevon_use(ops)
if(JARNEVON_BACKEND STREQUAL "hip" AND NOT CMAKE_HIP_COMPILER_LOADED)
  # hipcc compiles every file once more for each GPU target, unless told that it is plain C++. The backend target's own
  # `-x hip` comes later on the command line, and wins.
  add_compile_options("SHELL:-x c++")
  list(TRANSFORM GPU_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE jarnevon_offload_flags)
  # Without a target, hipcc looks for a GPU even for plain C++, and prints a traceback.
  add_compile_options(${jarnevon_offload_flags} -Wno-unused-command-line-argument)
  add_link_options(${jarnevon_offload_flags})
endif()

# For programs that take longer to compile than to run. Only GPU code is worth optimising there.
# GCC compiles as fast with -Og as with -O0, because it has less code to emit, but then misjudges what is initialised.
set(jarnevon_quick_build $<$<COMPILE_LANGUAGE:CXX>:-O0> "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Og$<SEMICOLON>-Wno-maybe-uninitialized>")
if(JARNEVON_BACKEND STREQUAL "hip" AND NOT CMAKE_HIP_COMPILER_LOADED)
  list(APPEND jarnevon_quick_build "SHELL:-Xarch_device -O3")
endif()

add_compile_options(${JARNEVON_QUICK_GCC})

set(jarnevon_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX,HIP>:${jarnevon_warnings}>")
if(JARNEVON_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX,HIP>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()

# jarnevon_share_headers(kernel|tables <target>...) gives programs that use `jarnevon_quick_build` a precompiled header,
# because most of a small program's compile time goes into what they all include. The GPU builds go without, and so show
# any `#include` that is missing.
function(jarnevon_share_headers set)
  if(NOT JARNEVON_BACKEND STREQUAL "host")
    return()
  endif()
  set(provider jarnevon_${set}_headers)
  if(NOT TARGET ${provider})
    set(headers <jarnevon/backend/buffer.hpp> <jarnevon/kernel.hpp>)
    if(set STREQUAL "tables")
      list(APPEND headers <jarnevon/table/detail/lookup/lookup.hpp> <jarnevon/table/detail/load.hpp>
                          <jarnevon/tune/detail/journal.hpp> <filesystem> <fstream> <sstream>)
    endif()
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
    add_library(${provider} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
    set_property(TARGET ${provider} PROPERTY LINK_LIBRARIES jarnevon::backend jarnevon::core)
    target_compile_definitions(${provider} PRIVATE JARNEVON_COMPILED)
    target_compile_options(${provider} PRIVATE ${jarnevon_quick_build})
    target_precompile_headers(${provider} PRIVATE ${headers})
  endif()
  foreach(target IN LISTS ARGN)
    target_link_libraries(${target} PRIVATE jarnevon::backend jarnevon::compiled)
    set_property(TARGET ${target} PROPERTY PRECOMPILE_HEADERS)  # A tuner has its own.
    target_precompile_headers(${target} REUSE_FROM ${provider})
  endforeach()
endfunction()
