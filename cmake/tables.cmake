# Tables as a build step. docs/cmake.md describes the arguments.

# jarnevon_add_table(<target> TABLE <file> [NAME <variable>] [HEADER <name>] [TUNER <tuner> FIT])
# jarnevon_add_table(<target> TUNER <tuner> SHAPES <file> [OPERATION <name>] [HOT <percent>] [TUNE_OPTIONS <option>...]
#                    [FIT] [NAME <variable>] [HEADER <name>] [TABLE_VARIABLE <variable>])
# Either may have, with TUNER: KEEP <count> [PRUNE_OPTIONS <option>...]
# RANGES <field=values>... may stand for SHAPES, and TUNER_SOURCE <source> [SEARCH <header>] for TUNER.
#
# Gives <target> a header that holds a table as constexpr data: a checked-in table, or one measured during the build.
function(jarnevon_add_table target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FIT" "TABLE;TUNER;SHAPES;OPERATION;HOT;NAME;HEADER;TABLE_VARIABLE;KEEP;TUNER_SOURCE;SEARCH"
                        "TUNE_OPTIONS;PRUNE_OPTIONS;RANGES")
  _jarnevon_check_arguments(jarnevon_add_table)
  if(DEFINED arg_RANGES AND DEFINED arg_SHAPES)
    message(FATAL_ERROR "jarnevon_add_table takes SHAPES or RANGES, but not both")
  elseif(DEFINED arg_RANGES)
    set(arg_SHAPES "")
  endif()
  if(DEFINED arg_TUNER_SOURCE AND TARGET ${target})
    if(DEFINED arg_KEEP)
      jarnevon_use(optimize)
    endif()
    if(NOT DEFINED arg_TUNER)
      set(arg_TUNER ${target}_tuner)
    endif()
    set(search "")
    _jarnevon_append_option(search SEARCH arg_SEARCH)
    jarnevon_add_tuner(${arg_TUNER} "${arg_TUNER_SOURCE}" FOR ${target} ${search})
  elseif(DEFINED arg_SEARCH)
    message(FATAL_ERROR "jarnevon_add_table: SEARCH goes with TUNER_SOURCE")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "jarnevon_add_table: there is no target '${target}'")
  elseif((DEFINED arg_TABLE AND DEFINED arg_SHAPES) OR NOT (DEFINED arg_TABLE OR DEFINED arg_SHAPES))
    message(FATAL_ERROR "jarnevon_add_table needs either TABLE, or TUNER and SHAPES or RANGES")
  elseif(DEFINED arg_TABLE AND (DEFINED arg_OPERATION OR DEFINED arg_HOT OR DEFINED arg_TUNE_OPTIONS))
    message(FATAL_ERROR "jarnevon_add_table: OPERATION, HOT and TUNE_OPTIONS go with SHAPES, not with TABLE")
  elseif((DEFINED arg_SHAPES OR arg_FIT OR DEFINED arg_KEEP) AND NOT TARGET "${arg_TUNER}")
    message(FATAL_ERROR "jarnevon_add_table: SHAPES, FIT and KEEP need TUNER, the target of your tuner")
  elseif((DEFINED arg_KEEP OR DEFINED arg_PRUNE_OPTIONS) AND NOT arg_KEEP MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "jarnevon_add_table: KEEP takes a number above 0, and PRUNE_OPTIONS go with it")
  elseif(DEFINED arg_KEEP AND NOT TARGET jarnevon::optimize)
    message(FATAL_ERROR "jarnevon_add_table: KEEP needs the component optimize; ask for it together with cli")
  elseif(DEFINED arg_TUNER AND CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "jarnevon_add_table: a cross-compiled tuner cannot run here; embed a checked-in TABLE")
  endif()
  if(NOT DEFINED arg_NAME)
    string(MAKE_C_IDENTIFIER ${target}_table arg_NAME)
  elseif(NOT "::${arg_NAME}" MATCHES "^(::[A-Za-z_][A-Za-z_0-9]*)+$")
    message(FATAL_ERROR "jarnevon_add_table: NAME '${arg_NAME}' is not a C++ name")
  endif()
  if(NOT DEFINED arg_HEADER)
    string(REPLACE "::" "/" arg_HEADER "${arg_NAME}.hpp")
  endif()
  string(REPLACE "::" "." stem "${arg_NAME}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/jarnevon/${target}")
  set(header "${folder}/include/${arg_HEADER}")
  cmake_path(GET header PARENT_PATH header_folder)
  file(MAKE_DIRECTORY "${header_folder}")

  # Each step reads `table`, and leaves its own result there.
  if(DEFINED arg_TABLE)
    cmake_path(ABSOLUTE_PATH arg_TABLE OUTPUT_VARIABLE table)
  else()
    set(table "${folder}/${stem}.csv")
    _jarnevon_measure("${table}")
  endif()
  if(DEFINED arg_KEEP)
    _jarnevon_derive_table("${folder}/${stem}.pruned.csv" prune --keep ${arg_KEEP} ${arg_PRUNE_OPTIONS})  # It fits, too.
  elseif(arg_FIT)
    _jarnevon_derive_table("${folder}/${stem}.fitted.csv" fit)
  endif()

  _jarnevon_embedder(embedder)
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${embedder}" "${table}" "${header}" "${arg_NAME}"
    DEPENDS "${table}" "${embedder}" jarnevon_embed
    COMMENT "Embedding the table ${arg_NAME}"
    VERBATIM)
  add_custom_target(${target}.${stem} DEPENDS "${header}")
  add_dependencies(${target} ${target}.${stem})

  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}/include>")
  if(DEFINED arg_TABLE_VARIABLE)
    set(${arg_TABLE_VARIABLE} "${table}" PARENT_SCOPE)
  endif()
endfunction()

# jarnevon_add_coverage_test(<name> TUNER <tuner> TABLE <file> SHAPES <file> [OPERATION <name>] [DEVICE <name>]
#                            [HOT <percent>])
#
# A CTest test that fails unless valid rows of the table serve every listed shape. It needs no GPU.
function(jarnevon_add_coverage_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TUNER;TABLE;SHAPES;OPERATION;DEVICE;HOT" "")
  _jarnevon_check_arguments(jarnevon_add_coverage_test)
  if(NOT TARGET "${arg_TUNER}" OR NOT DEFINED arg_TABLE OR NOT DEFINED arg_SHAPES)
    message(FATAL_ERROR "jarnevon_add_coverage_test needs TABLE, SHAPES, and TUNER with the target of your tuner")
  endif()
  cmake_path(ABSOLUTE_PATH arg_TABLE)
  cmake_path(ABSOLUTE_PATH arg_SHAPES)
  set(options "")
  _jarnevon_append_option(options --op arg_OPERATION)
  _jarnevon_append_option(options --device arg_DEVICE)
  _jarnevon_append_option(options --hot arg_HOT)
  add_test(NAME ${name} COMMAND ${arg_TUNER} table check "${arg_TABLE}" --covers "${arg_SHAPES}" ${options})
endfunction()

function(_jarnevon_check_arguments caller)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller} does not take '${arg_UNPARSED_ARGUMENTS}'")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${caller}: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  endif()
endfunction()

macro(_jarnevon_append_option list flag variable)
  if(DEFINED ${variable})
    list(APPEND ${list} ${flag} "${${variable}}")
  endif()
endmacro()

# The journal outlives an interrupted build and a new list of shapes, so only what is missing is measured. A new tuner
# may hold other kernels under the same ids, so it starts afresh.
function(_jarnevon_measure output)
  set(journal "${output}.journal")
  if(DEFINED arg_RANGES)
    set(options ${arg_OPERATION} ${arg_RANGES} ${arg_TUNE_OPTIONS})
    set(arg_SHAPES "${output}.ranges")
    file(CONFIGURE OUTPUT "${arg_SHAPES}" CONTENT "@arg_RANGES@\n" @ONLY)
  else()
    cmake_path(ABSOLUTE_PATH arg_SHAPES)
    set(options ${arg_OPERATION} --profile "${arg_SHAPES}" ${arg_TUNE_OPTIONS})
  endif()
  _jarnevon_append_option(options --hot arg_HOT)
  file(CONFIGURE OUTPUT "${output}.options" CONTENT "@arg_TUNE_OPTIONS@\n" @ONLY)
  add_custom_command(
    OUTPUT "${output}.stamp"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${journal}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${output}.stamp"
    DEPENDS ${arg_TUNER} "${output}.options"
    COMMENT "Discarding earlier measurements for ${arg_NAME}"
    VERBATIM)
  # USES_TERMINAL shows the progress, and keeps Ninja from running two tuners at once.
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${arg_TUNER} tune ${options} -o "${stem}.csv.journal"
    COMMAND "${CMAKE_COMMAND}" -E copy "${journal}" "${output}"
    DEPENDS "${output}.stamp" "${arg_SHAPES}"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Measuring the table ${arg_NAME}"
    USES_TERMINAL VERBATIM)
endfunction()

# Runs `<tuner> <command> <table> <option>... -o <output>`, and makes <output> the caller's `table`.
function(_jarnevon_derive_table output command)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${output}"
    COMMAND ${arg_TUNER} ${command} "${table}" ${ARGN} -o "${output}"
    DEPENDS ${arg_TUNER} "${table}"
    COMMENT "Running ${command} on the table ${arg_NAME}"
    VERBATIM)
  set(table "${output}" PARENT_SCOPE)
endfunction()

# Defines the target jarnevon_embed, a program for the build machine, and gives its path.
function(_jarnevon_embedder result)
  set(source "${JARNEVON_SOURCE_DIR}/embed/main.cpp")
  if(NOT CMAKE_CROSSCOMPILING)
    set(${result} "$<TARGET_FILE:jarnevon_embed>" PARENT_SCOPE)
    if(NOT TARGET jarnevon_embed)
      add_executable(jarnevon_embed EXCLUDE_FROM_ALL "${source}")
      target_link_libraries(jarnevon_embed PRIVATE jarnevon::core)
      target_include_directories(jarnevon_embed PRIVATE "${JARNEVON_SOURCE_DIR}")
      target_compile_options(jarnevon_embed PRIVATE -O0 -fexceptions)
      _jarnevon_plain_cxx(jarnevon_embed)
    endif()
    return()
  endif()

  set(program "${CMAKE_BINARY_DIR}/jarnevon-host-embed")
  set(${result} "${program}" PARENT_SCOPE)
  if(NOT TARGET jarnevon_embed)
    find_program(JARNEVON_HOST_CXX NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH REQUIRED
                 DOC "A C++20 compiler for the build machine")
    find_package(Boost 1.74 CONFIG REQUIRED)
    get_target_property(hana Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
    # Hana may lie among the target's system headers, which must not hide the build machine's.
    list(TRANSFORM hana PREPEND -idirafter)
    add_custom_command(
      OUTPUT "${program}"
      COMMAND "${JARNEVON_HOST_CXX}" -std=c++20 "-I${JARNEVON_INCLUDE_DIR}" "-I${JARNEVON_SOURCE_DIR}" ${hana}
              -MD -MF "${program}.d" "${source}" -o "${program}"
      DEPENDS "${source}"
      DEPFILE "${program}.d"
      COMMENT "Building the table embedder for the build machine"
      VERBATIM)
    add_custom_target(jarnevon_embed DEPENDS "${program}")
  endif()
endfunction()
