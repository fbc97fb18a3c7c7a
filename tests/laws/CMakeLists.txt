if(NOT JARNEVON_BACKEND STREQUAL "host" OR CMAKE_CXX_FLAGS MATCHES "sanitize")
  return() # The tests cap the program's address space, which a sanitizer cannot live with.
endif()

jarnevon_use(c)
jarnevon_add_test(laws PROGRAM tools SOURCES commands.cpp one_answer.cpp LIBRARIES jarnevon::c jarnevon::ops)
jarnevon_add_table(test_tools TABLE ../table/version_3.csv NAME version_3)
target_compile_definitions(test_tools PRIVATE JARNEVON_PROGRAM="$<TARGET_FILE:jarnevon>")
add_dependencies(test_tools jarnevon)
