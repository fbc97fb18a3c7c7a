# Finds ROCm, which AMD installs outside the folders that CMake searches.
include_guard(GLOBAL)

# Gives the folder of the ROCm to use, or a false value. The packages must be those of the compiler's own ROCm, so a
# compiler's folder comes before the standard one.
function(_jarnevon_rocm_folder result)
  set(folders ${ROCM_PATH} $ENV{ROCM_PATH} ${CMAKE_HIP_COMPILER_ROCM_ROOT})
  if(CMAKE_CXX_COMPILER MATCHES "/hipcc[^/]*$")
    set(_jarnevon_hipcc "${CMAKE_CXX_COMPILER}")
  else()
    find_program(_jarnevon_hipcc hipcc NO_CMAKE_SYSTEM_PATH NO_CACHE)
  endif()
  if(_jarnevon_hipcc)
    # AMD's packages put a link to it into /usr/bin.
    file(REAL_PATH "${_jarnevon_hipcc}" program)
    cmake_path(GET program PARENT_PATH programs)
    cmake_path(GET programs PARENT_PATH folder)
    list(APPEND folders "${folder}")
  endif()
  find_path(_jarnevon_rocm include/hip/hip_runtime.h PATHS ${folders} /opt/rocm NO_DEFAULT_PATH NO_CACHE)
  set(${result} "${_jarnevon_rocm}" PARENT_SCOPE)
endfunction()

# Lets find_package see ROCm's packages, and those that they depend on, in the caller's scope.
function(_jarnevon_search_rocm)
  _jarnevon_rocm_folder(rocm)
  if(rocm)
    set(CMAKE_PREFIX_PATH ${CMAKE_PREFIX_PATH} "${rocm}" PARENT_SCOPE)
  endif()
endfunction()

# Before project(): a compiler that is given as plain `hipcc` need not be on the PATH.
function(_jarnevon_locate_hipcc)
  if(NOT CMAKE_CXX_COMPILER STREQUAL "hipcc")
    return()
  endif()
  _jarnevon_rocm_folder(rocm)
  find_program(_jarnevon_compiler hipcc HINTS "${rocm}/bin" NO_CMAKE_SYSTEM_PATH NO_CACHE)
  if(NOT _jarnevon_compiler)
    message(FATAL_ERROR "hipcc is not on the PATH or in /opt/rocm. Set ROCM_PATH to the folder that holds bin/hipcc.")
  endif()
  set(CMAKE_CXX_COMPILER "${_jarnevon_compiler}" CACHE FILEPATH "CXX compiler" FORCE)
endfunction()

# Gives the targets of this machine's AMD GPUs, each once.
function(_jarnevon_present_gpus result)
  _jarnevon_rocm_folder(rocm)
  find_program(_jarnevon_enumerator rocm_agent_enumerator HINTS "${rocm}/bin" NO_CACHE)
  execute_process(COMMAND "${_jarnevon_enumerator}" OUTPUT_VARIABLE agents ERROR_QUIET)
  string(REGEX MATCHALL "gfx[1-9][0-9a-f][0-9a-f]+" gpus "${agents}")  # Not gfx000, the CPU, nor gfx11-generic.
  list(REMOVE_DUPLICATES gpus)
  set(${result} "${gpus}" PARENT_SCOPE)
endfunction()
