# Tables as a build step. docs/cmake.md describes the arguments.

# jarnevon_add_table(<target> OPERATION_HEADER <header> RANGES <field=values>... [KEEP <count>] [TUNE_OPTIONS <option>...])
# jarnevon_add_table(<target> OPERATION_HEADER <header> TABLE <file>)
#
# Gives <target> a header that holds a table as constexpr data: one measured during the build, or a checked-in one.
function(jarnevon_add_table target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FIT"
    "OPERATION_HEADER;TABLE;TUNER;SHAPES;OPERATION;HOT;NAME;HEADER;TABLE_VARIABLE;KEEP;TUNER_SOURCE"
    "TUNE_OPTIONS;PRUNE_OPTIONS;RANGES")
  _jarnevon_check_arguments(jarnevon_add_table)
  _jarnevon_operation_header(operation_header)
  set(measures FALSE)
  if(DEFINED arg_SHAPES OR DEFINED arg_RANGES)
    set(measures TRUE)
  endif()
  set(runs_tuner FALSE)
  if(measures OR arg_FIT OR DEFINED arg_KEEP)
    set(runs_tuner TRUE)
  endif()
  _jarnevon_check_table_arguments()
  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(scope INTERFACE)
  endif()
  if(DEFINED arg_KEEP)
    jarnevon_use(optimize)
  endif()
  _jarnevon_provide_tuner()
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
  _jarnevon_build_tool(embed embedder)
  if(measures)
    set(table "${folder}/${stem}.csv")
    set(timings "${table}.journal")
    _jarnevon_measure("${table}")
  else()
    cmake_path(ABSOLUTE_PATH arg_TABLE OUTPUT_VARIABLE table)
    set(timings "${table}")
  endif()
  set(against "")
  set(fingerprint_steps "")
  if(fingerprints)
    set(tuner_program ${arg_TUNER})
    if(TARGET ${arg_TUNER})
      set(tuner_program "$<TARGET_FILE_DIR:${arg_TUNER}>/$<TARGET_FILE_NAME:${arg_TUNER}>")  # This builds nothing.
    endif()
    set(against "${fingerprints}.txt"
                "cmake --build \"${CMAKE_BINARY_DIR}\" -t ${arg_TUNER} && \"${tuner_program}\" tune -o \"${timings}\"")
    set(fingerprint_steps "${fingerprints}.txt" ${arg_TUNER}_fingerprint)
  endif()
  if(DEFINED arg_KEEP)
    set(weights "")
    if(NOT "--profile" IN_LIST arg_PRUNE_OPTIONS AND DEFINED arg_SHAPES)
      cmake_path(ABSOLUTE_PATH arg_SHAPES)
      set(weights --profile "${arg_SHAPES}")
    endif()
    _jarnevon_derive_table("${folder}/${stem}.pruned.csv" prune --keep ${arg_KEEP} ${weights} ${arg_PRUNE_OPTIONS})  # It fits, too.
  elseif(arg_FIT)
    _jarnevon_derive_table("${folder}/${stem}.fitted.csv" fit)
  endif()

  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${embedder}" "${table}" "${header}" "${arg_NAME}" ${against}
    DEPENDS "${table}" "${embedder}" jarnevon_embed ${fingerprint_steps}
    COMMENT "Embedding the table ${arg_NAME}"
    VERBATIM)
  add_custom_target(${target}.${stem} DEPENDS "${header}")
  add_dependencies(${target} ${target}.${stem})

  target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}/include>")
  _jarnevon_link_compiled(${target} ${type})
  if(DEFINED arg_TABLE_VARIABLE)
    set(${arg_TABLE_VARIABLE} "${table}" PARENT_SCOPE)
  endif()
endfunction()

# jarnevon_add_coverage_test(<name> TUNER <tuner> TABLE <file> SHAPES <file> [OPERATION <name>] [DEVICE <name>]
#                            [HOT <percent>] [ALLOW_WRONG])
#
# A CTest test that fails unless rows that were measured with today's code serve every listed shape. It needs no GPU.
function(jarnevon_add_coverage_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALLOW_WRONG" "TUNER;TABLE;SHAPES;OPERATION;DEVICE;HOT" "")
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
  if(arg_ALLOW_WRONG)
    list(APPEND options --allow-wrong)
  endif()
  get_target_property(is_imported ${arg_TUNER} IMPORTED)
  if(NOT is_imported)
    set_target_properties(${arg_TUNER} PROPERTIES EXCLUDE_FROM_ALL OFF)
    _jarnevon_fingerprint(${arg_TUNER} fingerprints)
  endif()
  add_test(NAME ${name} COMMAND ${arg_TUNER} table check "${arg_TABLE}" --covers "${arg_SHAPES}" ${options})
endfunction()

# Otherwise each of the target's sources that selects would compile the table reader and the recorder. It sets the
# properties, because target_link_libraries refuses to mix its two signatures on one target.
function(_jarnevon_link_compiled target type)
  jarnevon_use(compiled)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES jarnevon::compiled)
  else()
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES jarnevon::compiled)
  endif()
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:jarnevon::compiled>)
  endif()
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

# The functions below read the variables of jarnevon_add_table.

function(_jarnevon_check_table_arguments)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "jarnevon_add_table: there is no target '${target}'")
  elseif(DEFINED arg_RANGES AND DEFINED arg_SHAPES)
    message(FATAL_ERROR "jarnevon_add_table takes SHAPES or RANGES, but not both")
  elseif((DEFINED arg_TABLE AND measures) OR NOT (DEFINED arg_TABLE OR measures))
    message(FATAL_ERROR "jarnevon_add_table needs either TABLE, or SHAPES or RANGES")
  elseif(DEFINED arg_TABLE AND (DEFINED arg_OPERATION OR DEFINED arg_HOT OR DEFINED arg_TUNE_OPTIONS))
    message(FATAL_ERROR "jarnevon_add_table: OPERATION, HOT and TUNE_OPTIONS go with SHAPES or RANGES, not with TABLE")
  elseif((runs_tuner OR DEFINED arg_TUNER) AND NOT (operation_header OR DEFINED arg_TUNER_SOURCE OR TARGET "${arg_TUNER}"))
    message(FATAL_ERROR "jarnevon_add_table: SHAPES, RANGES, FIT and KEEP need TUNER, the target of your tuner, or OPERATION_HEADER")
  elseif((DEFINED arg_KEEP OR DEFINED arg_PRUNE_OPTIONS) AND NOT arg_KEEP MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "jarnevon_add_table: KEEP takes a number above 0, and PRUNE_OPTIONS go with it")
  elseif(runs_tuner AND CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(FATAL_ERROR "jarnevon_add_table: a cross-compiled tuner cannot run here; embed a checked-in TABLE")
  endif()
endfunction()

# Makes the tuner unless it exists, and sets `arg_TUNER` and `fingerprints`. With a checked-in table, the project still
# builds where the tuner's libraries are missing.
function(_jarnevon_provide_tuner)
  set(fingerprints "" PARENT_SCOPE)
  if(NOT DEFINED arg_TUNER AND NOT operation_header AND NOT DEFINED arg_TUNER_SOURCE)
    return()
  elseif(NOT DEFINED arg_TUNER)
    set(arg_TUNER ${target}_tuner)
    set(arg_TUNER ${arg_TUNER} PARENT_SCOPE)
  endif()

  if(TARGET ${arg_TUNER})
    get_target_property(is_imported ${arg_TUNER} IMPORTED)
    if(is_imported)
      return()
    elseif(operation_header OR DEFINED arg_TUNER_SOURCE)
      message(FATAL_ERROR "jarnevon_add_table: the target ${arg_TUNER} exists already; name a new tuner with TUNER")
    endif()
  else()
    jarnevon_use(hip_on_cpu)
    if(NOT runs_tuner AND NOT DEFINED arg_TUNER_SOURCE)
      set(_jarnevon_optional TRUE)
    endif()
    jarnevon_use(cli)
    set(header_option "")
    if(operation_header)
      set(header_option OPERATION_HEADER "${operation_header}")
      target_link_libraries(${target} ${scope} jarnevon::hip_on_cpu)
    endif()
    if(TARGET jarnevon::cli)
      jarnevon_add_tuner(${arg_TUNER} ${arg_TUNER_SOURCE} ${header_option} FOR ${target})
      set_target_properties(${arg_TUNER} PROPERTIES EXCLUDE_FROM_ALL ON)
    else()
      message(STATUS "jarnevon: there is no target ${arg_TUNER}, which needs CLI11, nlohmann-json and Eigen")
      _jarnevon_fingerprint(${arg_TUNER} stem ${target} "${operation_header}")
    endif()
  endif()
  _jarnevon_fingerprint(${arg_TUNER} stem)
  set(fingerprints "${stem}" PARENT_SCOPE)
endfunction()

# The journal outlives an interrupted build, new shapes and new options: the tuner measures what it lacks, and what was
# measured with other code. A tuner that was only compiled again, as after a change to a comment, measures nothing.
function(_jarnevon_measure output)
  set(options ${arg_OPERATION} ${arg_RANGES})
  set(inputs "${output}.options")
  if(DEFINED arg_SHAPES)
    cmake_path(ABSOLUTE_PATH arg_SHAPES)
    list(APPEND options --profile "${arg_SHAPES}")
    list(APPEND inputs "${arg_SHAPES}")
  endif()
  if(fingerprints)
    list(APPEND inputs "${fingerprints}.choices" ${arg_TUNER}_fingerprint)
  endif()
  _jarnevon_append_option(options --hot arg_HOT)
  _jarnevon_append_option(options --keep arg_KEEP)
  list(APPEND options ${arg_TUNE_OPTIONS})
  file(CONFIGURE OUTPUT "${output}.options" CONTENT "@options@\n" @ONLY)
  # USES_TERMINAL shows the progress, and keeps Ninja from running two tuners at once.
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${arg_TUNER} tune ${options} -o "${stem}.csv.journal"
    COMMAND "${CMAKE_COMMAND}" -E copy "${timings}" "${output}"
    DEPENDS ${inputs}
    WORKING_DIRECTORY "${folder}"
    COMMENT "Measuring the table ${arg_NAME}"
    USES_TERMINAL VERBATIM)
endfunction()

# Runs `<tuner> <command> <table> <option>... -o <output>`, and makes <output> the caller's `table`.
function(_jarnevon_derive_table output command)
  set(otherwise "")
  if(fingerprints)
    # Nothing can be made of a table whose code has changed, and the build must go on.
    set(otherwise || "${embedder}" --copy-if-outdated "${table}" "${output}" "${fingerprints}.txt")
  endif()
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${output}"
    COMMAND ${arg_TUNER} ${command} "${table}" ${ARGN} -o "${output}" ${otherwise}
    DEPENDS ${arg_TUNER} "${table}" jarnevon_embed
    COMMENT "Running ${command} on the table ${arg_NAME}"
    VERBATIM)
  set(table "${output}" PARENT_SCOPE)
endfunction()
