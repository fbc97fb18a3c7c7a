add_library(jarnevon_test_support STATIC support/catch.cpp)
target_include_directories(jarnevon_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(jarnevon_test_support PUBLIC JARNEVON_CATCH_MAJOR=${Catch2_VERSION_MAJOR} CATCH_CONFIG_FAST_COMPILE
                                                        JARNEVON_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(jarnevon_test_support PUBLIC Catch2::Catch2WithMain jarnevon::compiled)

# jarnevon_add_test(<name> [PROGRAM <program>] [SOURCES <file>...] [KERNEL_SOURCES <file>...] [LIBRARIES <target>...])
#
# Adds the sources to test_<program>, by default test_<name>. Their cases make up the ctest tests <name>, <name>.data
# (those tagged [data], which need JARNEVON_DATA) and <name>.exhaustive, as far as the sources use those tags.
# A program is one translation unit, so that what its tests share is compiled once.
function(jarnevon_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM" "SOURCES;KERNEL_SOURCES;LIBRARIES")
  set(target test_${name})
  if(arg_PROGRAM)
    set(target test_${arg_PROGRAM})
  endif()
  if(NOT TARGET ${target})
    add_executable(${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    jarnevon_share_headers(tables ${target})
  endif()
  target_sources(${target} PRIVATE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE jarnevon_test_support ${arg_LIBRARIES})
  if(arg_KERNEL_SOURCES)
    jarnevon_kernel_sources(${target} ${arg_KERNEL_SOURCES})
    target_link_libraries(${target} PRIVATE jarnevon::ops)
  endif()

  foreach(source IN LISTS arg_SOURCES arg_KERNEL_SOURCES)
    file(READ ${source} text)
    string(APPEND all_text "${text}")
    cmake_path(GET source STEM stem)
    list(APPEND file_tags "[#${stem}]")
  endforeach()
  _jarnevon_add_cases(${name} "~[data]~[.]")
  if(all_text MATCHES "\\[data\\]")
    _jarnevon_add_cases(${name}.data "[data]~[.]")
  endif()
  if(all_text MATCHES "\\[\\.exhaustive\\]")
    _jarnevon_add_cases(${name}.exhaustive "[exhaustive]" LABELS exhaustive TIMEOUT 7200)
  endif()
endfunction()

# _jarnevon_add_cases(<name> <tags> [<property> <value>]...) reads `target` and `file_tags` of the function above.
function(_jarnevon_add_cases name tags)
  list(JOIN file_tags "${tags}," filter)
  add_test(NAME ${name} COMMAND ${target} --filenames-as-tags "${filter}${tags}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 COST 1 ${ARGN})  # They start before the short scripts.
endfunction()

# jarnevon_add_script_test(<name> <script> <argument>...), for a script that uses support/script.sh.
function(jarnevon_add_script_test name script)
  add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
