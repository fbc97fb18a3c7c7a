# The fingerprint of the code that a tuner measures. src/tools/fingerprint says what it covers.

# _jarnevon_fingerprint(<tuner> <variable> [<like> [<header>]]) defines the target <tuner>_fingerprint once, and gives the
# stem of its files. It covers <header> and the tuner's own sources, as the target <like> would compile them. The tuner
# need not exist if there is a header.
function(_jarnevon_fingerprint tuner result)
  if(TARGET ${tuner}_fingerprint)
    get_target_property(stem ${tuner}_fingerprint JARNEVON_STEM)
    set(${result} "${stem}" PARENT_SCOPE)
    return()
  endif()
  list(POP_FRONT ARGN like header)
  if(NOT like)
    set(like ${tuner})
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/jarnevon/${tuner}")
  set(stem "${folder}/fingerprints")
  set(${result} "${stem}" PARENT_SCOPE)

  # The build's command for this source is recorded, and not run.
  add_library(${tuner}_probe OBJECT EXCLUDE_FROM_ALL)
  _jarnevon_compile_like(${tuner}_probe "${folder}/probe.cpp" ${like})
  target_compile_definitions(${tuner}_probe PRIVATE JARNEVON_COMPILED)
  foreach(language CXX HIP CUDA)
    set_property(TARGET ${tuner}_probe PROPERTY ${language}_COMPILER_LAUNCHER sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/record_command.sh" "${stem}.command")
  endforeach()
  set_target_properties(${tuner}_probe PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF CXX_SCAN_FOR_MODULES OFF
                                                  EXPORT_COMPILE_COMMANDS OFF)
  _jarnevon_list_precompiled_headers(${tuner}_probe "${folder}/precompiled.hpp" ${like})
  # By then the project has given the tuner all its sources and libraries.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
                                           CALL _jarnevon_write_probe ${tuner} [==[${folder}]==] [==[${header}]==])")

  _jarnevon_build_tool(fingerprint tool)
  add_custom_command(
    OUTPUT "${stem}.stamp"
    BYPRODUCTS "${stem}.txt" "${stem}.choices" "${stem}.cpp" "${stem}.tunables"
    COMMAND "${tool}" "${stem}.command" "${stem}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.stamp"
    DEPENDS "${tool}" jarnevon_fingerprint ${tuner}_probe "$<TARGET_OBJECTS:${tuner}_probe>"
    DEPFILE "${stem}.d"
    COMMENT "Taking the fingerprint of the code for ${tuner}"
    VERBATIM)
  add_custom_target(${tuner}_fingerprint DEPENDS "${stem}.stamp")
  set_target_properties(${tuner}_fingerprint PROPERTIES JARNEVON_STEM "${stem}")
  if(TARGET ${tuner})
    target_include_directories(${tuner}_probe PRIVATE "$<TARGET_PROPERTY:${tuner},INCLUDE_DIRECTORIES>")
    target_sources(${tuner} PRIVATE "${stem}.cpp")
    set_source_files_properties("${stem}.cpp" TARGET_DIRECTORY ${tuner} PROPERTIES GENERATED ON SKIP_PRECOMPILE_HEADERS ON)
    add_dependencies(${tuner} ${tuner}_fingerprint)
  endif()
endfunction()

# Gives the probe a header that includes what <like> precompiles, since the probe compiles nothing.
function(_jarnevon_list_precompiled_headers probe header like)
  _jarnevon_precompiled_headers(headers ${like})
  file(GENERATE OUTPUT "${header}.txt" CONTENT "$<JOIN:$<FILTER:${headers},EXCLUDE,^<jarnevon/>,\n>\n"
       CONDITION $<COMPILE_LANGUAGE:CXX>)
  add_custom_command(
    OUTPUT "${header}"
    COMMAND sed -E [[/^$/d; s/^[^<"].*/"&"/; s/^/#include /]] "${header}.txt" > "${header}"
    DEPENDS "${header}.txt"
    COMMENT ""
    VERBATIM)
  target_sources(${probe} PRIVATE "${header}")
endfunction()

# The fingerprint follows every `#include`, whatever `#if` it stands under. A search compiles only the header.
function(_jarnevon_write_probe tuner folder header)
  set(text "#include \"${folder}/precompiled.hpp\"\n")
  if(header)
    string(APPEND text "#include \"${header}\"\n#include <jarnevon/tune/detail/searched_kernel.hpp>\n")
  endif()
  set(sources "")
  set(seen "")
  _jarnevon_collect_sources(${tuner})
  foreach(source IN LISTS sources)
    cmake_path(IS_PREFIX folder "${source}" is_ours)
    if(NOT is_ours)
      string(APPEND text "#if 0\n#include \"${source}\"\n#endif\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/probe.cpp" CONTENT "@text@" @ONLY)
endfunction()

# Adds to `sources` those of a target and of the project's own libraries that it links.
function(_jarnevon_collect_sources target)
  if(NOT TARGET "${target}" OR target IN_LIST seen)
    return()
  endif()
  list(APPEND seen ${target})
  get_target_property(is_imported ${target} IMPORTED)
  if(NOT is_imported)
    get_target_property(base ${target} SOURCE_DIR)
    get_property(own TARGET ${target} PROPERTY SOURCES)
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    list(FILTER own EXCLUDE REGEX "\\$<")
    foreach(source IN LISTS own)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}" NORMALIZE)
      list(APPEND sources "${source}")
    endforeach()
    foreach(library IN LISTS libraries)
      _jarnevon_collect_sources("${library}")
    endforeach()
  endif()
  set(sources "${sources}" PARENT_SCOPE)
  set(seen "${seen}" PARENT_SCOPE)
endfunction()
