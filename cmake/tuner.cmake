# jarnevon_add_tuner(<name> <source> [FOR <target>] [SEARCH <header>])
#
# Makes the program <name>, which has every command, from a source that calls cli::main. It is compiled with the include
# folders, definitions and options of <target>. With SEARCH it compiles kernels as it tunes, from the header that defines
# the operation.
function(jarnevon_add_tuner name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FOR;SEARCH" "")
  _jarnevon_check_arguments(jarnevon_add_tuner)
  if(DEFINED arg_SEARCH)
    jarnevon_use(search)
  endif()
  jarnevon_use(cli compiled hip_on_cpu)
  add_executable(${name})
  _jarnevon_compile_like(${name} "${source}")
  target_link_libraries(${name} PRIVATE jarnevon::cli jarnevon::compiled)
  if(NOT DEFINED arg_SEARCH)
    return()
  endif()

  # The build compiles one source that includes the header, and the tuner repeats that command.
  cmake_path(ABSOLUTE_PATH arg_SEARCH NORMALIZE)
  set(probe "${CMAKE_CURRENT_BINARY_DIR}/jarnevon/${name}/probe.cpp")
  file(CONFIGURE OUTPUT "${probe}" @ONLY CONTENT [[
#include "@arg_SEARCH@"
#include <jarnevon/tune/detail/searched_kernel.hpp>
]])
  add_library(${name}_probe OBJECT EXCLUDE_FROM_ALL)
  _jarnevon_compile_like(${name}_probe "${probe}")
  foreach(language CXX HIP CUDA)
    set_property(TARGET ${name}_probe PROPERTY ${language}_COMPILER_LAUNCHER sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/record_command.sh" "${probe}.command")
  endforeach()
  set_target_properties(${name}_probe PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF CXX_SCAN_FOR_MODULES OFF)
  add_dependencies(${name} ${name}_probe)
  string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" literal "${probe}.command")
  target_compile_definitions(${name} PRIVATE "JARNEVON_COMPILE_COMMAND=\"${literal}\"")
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

function(_jarnevon_compile_like target source)
  jarnevon_kernel_sources(${target} "${source}")
  target_link_libraries(${target} PRIVATE jarnevon::hip_on_cpu)
  if(DEFINED arg_FOR)
    target_include_directories(${target} PRIVATE "$<TARGET_PROPERTY:${arg_FOR},INCLUDE_DIRECTORIES>")
    target_compile_definitions(${target} PRIVATE "$<TARGET_PROPERTY:${arg_FOR},COMPILE_DEFINITIONS>")
    target_compile_options(${target} PRIVATE "$<FILTER:$<TARGET_PROPERTY:${arg_FOR},COMPILE_OPTIONS>,EXCLUDE,^-fno-(exceptions|rtti)$>")
  endif()
endfunction()
