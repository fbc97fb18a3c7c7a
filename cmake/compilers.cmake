# Which compiler sees which source. HIP is either CMake's HIP language, or hipcc as the C++ compiler.

function(_jarnevon_choose_backend)
  set(default host)
  if(CMAKE_HIP_COMPILER_LOADED OR CMAKE_CXX_COMPILER MATCHES "hipcc[^/]*$")
    set(default hip)
  elseif(CMAKE_CUDA_COMPILER_LOADED)
    set(default cuda)
  endif()
  if(NOT DEFINED JARNEVON_BACKEND)
    set(JARNEVON_BACKEND ${default} CACHE STRING "Where kernels run: host, hip or cuda")
  elseif(NOT JARNEVON_BACKEND MATCHES "^(host|hip|cuda)$")
    message(FATAL_ERROR "JARNEVON_BACKEND is '${JARNEVON_BACKEND}', but must be host, hip or cuda")
  endif()
endfunction()

# Keeps hipcc from compiling a target that has no kernels once more for each GPU.
function(_jarnevon_plain_cxx target)
  if(CMAKE_CXX_COMPILER MATCHES "hipcc[^/]*$")
    # Without a GPU target, even for plain C++, hipcc asks the machine for one.
    set(gpus ${GPU_TARGETS} ${AMDGPU_TARGETS} gfx90a)
    list(GET gpus 0 gpu)
    target_compile_options(${target} PRIVATE "SHELL:-x c++" --offload-arch=${gpu} -Wno-unused-command-line-argument)
    target_link_options(${target} PRIVATE --offload-arch=${gpu})
  endif()
endfunction()

# jarnevon_kernel_sources(<target> <source>...)
#
# Adds sources that hold kernels or include the backend, and gives them to the backend's compiler.
function(jarnevon_kernel_sources target)
  jarnevon_use(backend)
  target_sources(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE jarnevon::backend)
  if(JARNEVON_BACKEND STREQUAL "cuda")
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
  elseif(JARNEVON_BACKEND STREQUAL "hip" AND CMAKE_HIP_COMPILER_LOADED)
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE HIP)
    target_compile_features(${target} PRIVATE hip_std_20)
  else()
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# jarnevon_split_source(<target> <source> PARTS <count>)
#
# Compiles a kernel source <count> times, with JARNEVON_PART defined as jarnevon::Part<0, count> and so on.
function(jarnevon_split_source target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PARTS" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_PARTS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "jarnevon_split_source takes a target, one source, and PARTS with a number above 0")
  endif()
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM stem)
  string(SHA1 hash "${source}")
  string(SUBSTRING ${hash} 0 8 hash)
  math(EXPR last "${arg_PARTS} - 1")
  foreach(index RANGE ${last})
    set(part "${CMAKE_CURRENT_BINARY_DIR}/jarnevon/${target}/${hash}/${stem}_${index}.cpp")
    file(CONFIGURE OUTPUT "${part}" @ONLY CONTENT [[
#define JARNEVON_PART ::jarnevon::Part<@index@, @arg_PARTS@>
#include "@source@"  // NOLINT(bugprone-suspicious-include)
]])
    jarnevon_kernel_sources(${target} "${part}")
    set_source_files_properties("${part}" TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()
