jarnevon_add_test(core PROGRAM library SOURCES axes.cpp device.cpp hash_index.cpp select.cpp tile_model.cpp workload_text.cpp)

add_executable(well_formed_operation misuse/misuse.cpp misuse/members.cpp)
target_link_libraries(well_formed_operation PRIVATE jarnevon::core)
add_test(NAME misuse.none COMMAND well_formed_operation)

function(jarnevon_add_misuse macro message)
  add_test(NAME misuse.${macro}
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/misuse/expect_error.sh" "${message}" "${CMAKE_CXX_COMPILER}" -x c++ -std=c++20
            -fsyntax-only -D${macro} "-I${JARNEVON_INCLUDE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/misuse/misuse.cpp")
endfunction()
jarnevon_add_misuse(NO_NAME "an operation needs `static constexpr std::string_view name`")
jarnevon_add_misuse(NO_SCORE "a strategy needs `Score score(")
jarnevon_add_misuse(WRONG_SUPPORTS "a strategy's `supports` must be")
jarnevon_add_misuse(REAL_PARAMETER "a strategy's members must be integers")
jarnevon_add_misuse(UNADAPTED_WORKLOAD "a workload needs JARNEVON_ADAPT_STRUCT")
jarnevon_add_misuse(UNLISTED_FIELD "JARNEVON_ADAPT_STRUCT must list every member of a workload")
jarnevon_add_misuse(NO_CANDIDATE "the operation's filters leave no candidate")
jarnevon_add_misuse(TWO_STRATEGIES "with several strategies")
jarnevon_add_misuse(SCORE_AND_PREFER "the operation has prefer and a strategy has score")
jarnevon_add_misuse(SAME_ID "two candidates of this operation have the same id")
jarnevon_add_misuse(SAME_KERNEL "a kernel is listed twice")
jarnevon_add_misuse(UNLISTED_PARAMETER "JARNEVON_ADAPT_STRUCT must list every member of a strategy")

# Here the error is the compiler's own, and our message is on the line that it quotes.
add_test(NAME misuse.UNLISTED_IN_PADDING
  COMMAND "${CMAKE_CXX_COMPILER}" -x c++ -std=c++20 -fsyntax-only -DUNLISTED_IN_PADDING "-I${JARNEVON_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/misuse/misuse.cpp")
set_tests_properties(misuse.UNLISTED_IN_PADDING PROPERTIES
  PASS_REGULAR_EXPRESSION "error.*jarnevon: JARNEVON_ADAPT_STRUCT must list every member")

jarnevon_add_script_test(misuse.one_error misuse/one_error.sh "${JARNEVON_INCLUDE_DIR}")
