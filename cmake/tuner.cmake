# jarnevon_add_tuner(<name> [<source>] [OPERATION_HEADER <header>] [FOR <target>])
#
# Makes the program <name>, which has every command, for the operations of <header>. With <source>, that calls cli::main
# itself. It is compiled with the include folders, definitions, options and precompiled headers of <target>.
function(jarnevon_add_tuner name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOR;OPERATION_HEADER" "")
  list(POP_FRONT arg_UNPARSED_ARGUMENTS source)
  if(NOT arg_UNPARSED_ARGUMENTS)
    unset(arg_UNPARSED_ARGUMENTS)
  endif()
  _jarnevon_check_arguments(jarnevon_add_tuner)
  _jarnevon_operation_header(header)
  set(is_generated FALSE)
  if(NOT source AND NOT header)
    message(FATAL_ERROR "jarnevon_add_tuner needs OPERATION_HEADER, or a source")
  elseif(NOT source)
    set(is_generated TRUE)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/jarnevon/${name}/main.cpp")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
// NOLINTBEGIN
#include "@header@"

#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/tunable.hpp>

int main(int argc, char** argv) {
  return jarnevon::cli::main(argc, argv, {
#include "fingerprints.tunables"
  });
}
// NOLINTEND
]])
  endif()

  jarnevon_use(cli compiled)
  add_executable(${name})
  _jarnevon_compile_like(${name} "${source}" ${arg_FOR})
  if(DEFINED arg_FOR)
    _jarnevon_precompiled_headers(headers ${arg_FOR})
    target_precompile_headers(${name} PRIVATE "${headers}")
  endif()
  target_link_libraries(${name} PRIVATE jarnevon::cli jarnevon::compiled)
  if(is_generated AND JARNEVON_BACKEND STREQUAL "host")
    # Half of the tuner's compile time, after each edit of a kernel, would go into these. CMake cannot do this for a GPU.
    target_precompile_headers(${name} PRIVATE <jarnevon/kernel.hpp> <jarnevon/tune/tunable.hpp>)
    target_compile_options(${name} PRIVATE ${JARNEVON_QUICK_GCC})
  endif()
  if(NOT DEFINED arg_FOR)
    set(arg_FOR ${name})
  endif()
  _jarnevon_fingerprint(${name} stem ${arg_FOR} "${header}")
  if(header)
    # The kernels that it compiles for a large space use its own copy of the runtime.
    string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" literal "${stem}.command")
    target_compile_definitions(${name} PRIVATE "JARNEVON_COMPILE_COMMAND=\"${literal}\"")
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON CUDA_RUNTIME_LIBRARY Shared)
  endif()
endfunction()

# The caller's OPERATION_HEADER as an absolute path, or nothing.
function(_jarnevon_operation_header result)
  set(header ${arg_OPERATION_HEADER})
  if(header)
    cmake_path(ABSOLUTE_PATH header NORMALIZE)
    if(NOT EXISTS "${header}")
      message(FATAL_ERROR "jarnevon: the operation's header ${header} does not exist")
    endif()
  endif()
  set(${result} "${header}" PARENT_SCOPE)
endfunction()

# A generator expression for the headers that a target's kernel sources read first, without including them.
function(_jarnevon_precompiled_headers result target)
  get_target_property(type ${target} TYPE)
  if(JARNEVON_BACKEND STREQUAL "cuda" OR (JARNEVON_BACKEND STREQUAL "hip" AND CMAKE_HIP_COMPILER_LOADED))
    set(${result} "$<0:>" PARENT_SCOPE)  # CMake precompiles only for C++.
  elseif(type STREQUAL "INTERFACE_LIBRARY")
    set(${result} "$<TARGET_PROPERTY:${target},INTERFACE_PRECOMPILE_HEADERS>" PARENT_SCOPE)
  else()
    set(other "$<TARGET_PROPERTY:${target},PRECOMPILE_HEADERS_REUSE_FROM>")
    set(headers "$<TARGET_PROPERTY:$<IF:$<BOOL:${other}>,${other},${target}>,PRECOMPILE_HEADERS>")
    set(${result} "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:${target},DISABLE_PRECOMPILE_HEADERS>>>:${headers}>" PARENT_SCOPE)
  endif()
endfunction()

# _jarnevon_compile_like(<target> <source> [<like>])
function(_jarnevon_compile_like target source)
  jarnevon_use(hip_on_cpu)
  jarnevon_kernel_sources(${target} "${source}")
  target_link_libraries(${target} PRIVATE jarnevon::hip_on_cpu)
  foreach(like IN LISTS ARGN)
    get_target_property(type ${like} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(like "${like},INTERFACE_")
    else()
      foreach(property HIP_ARCHITECTURES CUDA_ARCHITECTURES)
        get_target_property(gpus ${like} ${property})
        if(gpus)
          set_property(TARGET ${target} PROPERTY ${property} "${gpus}")
        endif()
      endforeach()
      target_compile_options(${target} PRIVATE "SHELL:$<TARGET_PROPERTY:${like},COMPILE_FLAGS>")
      set(like "${like},")
    endif()
    target_include_directories(${target} PRIVATE "$<TARGET_PROPERTY:${like}INCLUDE_DIRECTORIES>")
    target_compile_definitions(${target} PRIVATE "$<TARGET_PROPERTY:${like}COMPILE_DEFINITIONS>")
    target_compile_options(${target} PRIVATE "$<FILTER:$<TARGET_PROPERTY:${like}COMPILE_OPTIONS>,EXCLUDE,^-fno-(exceptions|rtti)$>")
  endforeach()
endfunction()
